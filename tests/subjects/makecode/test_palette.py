import json
from xml.etree.ElementTree import fromstring

from evalnb.subjects.makecode import patterns
from evalnb.subjects.makecode.palette import palette
from tests.support import SHARED, needs_shared


def entries():
    return {entry["id"]: entry for drawer in palette() for entry in drawer["blocks"]}


def words(id):
    return " ".join(" ".join(fromstring(entries()[id]["html"]).itertext()).split())


def test_drawers_and_blocks_come_in_toolbox_order():
    names = [drawer["name"] for drawer in palette()]
    assert names[:6] == ["Basic", "Input", "Music", "LED", "Radio", "Loops"]
    assert names.index("Control") < names.index("Data Logger")
    first = [entry["label"] for entry in palette()[0]["blocks"][:3]]
    assert first == ["show number", "show leds", "show icon"]


def test_it_has_what_makecodes_picker_lacks_and_nothing_retired():
    wanted = {"variables_set", "function_call", "device_get_rotation", "dataloggerlog", "any_sound"}
    assert wanted <= entries().keys()
    assert "radio_on_packet" not in entries()


def test_blocks_are_drawn_with_their_defaults():
    assert words("device_random") == "pick random 0 to 10"
    assert words("device_ring") == "ring tone (Hz) Middle C"
    assert words("device_while") == "while false"
    assert words("radio_on_value_drag") == "on radio received name value"
    assert words("device_button_event") == "on button any pressed"
    assert words("device_button_event=Button.AB") == "on button A+B pressed"


def test_each_entry_is_a_usable_blank_that_reads_as_its_label():
    assert len(entries()) == sum(len(drawer["blocks"]) for drawer in palette())
    for id, entry in entries().items():
        assert patterns.words(id) == entry["label"]


@needs_shared
def test_it_has_every_block_of_makecodes_picker():
    toolbox = json.loads((SHARED / "makecode/corpus/toolbox.json").read_bytes())
    assert {id for drawer in toolbox for id in drawer["blocks"]} <= entries().keys()
