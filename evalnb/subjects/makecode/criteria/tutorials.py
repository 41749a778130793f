"""MakeCode's hidden criteria, written for three of its tutorials. Checklists may import them."""

from collections.abc import Sequence
from functools import partial

from evalnb.model import Outcome, Result, criterion
from evalnb.subjects.makecode import kinds
from evalnb.subjects.makecode.criteria.general import block_inside, block_used_n_times
from evalnb.subjects.makecode.criteria.verdicts import GENERAL, does, nested
from evalnb.subjects.makecode.patterns import quoted
from evalnb.subjects.makecode.program import Block
from evalnb.subjects.makecode.project import Project

hidden = partial(criterion, group=GENERAL, hidden=True)


class Rule:
    """A block, with other rules to be met inside it."""

    def __init__(self, pattern: str, *inside: "Rule", words: str = "") -> None:
        self.pattern = pattern
        self.inside = inside
        self._words = words

    def needs(self, project: Project) -> list[tuple[str, Sequence[Block]]]:
        return [(rule._words or quoted(rule.pattern), rule.met(project)) for rule in self.inside]

    def met(self, project: Project) -> list[Block]:
        blocks = project.matching(self.pattern)
        for _, children in self.needs(project):
            blocks = project.holding(blocks, children)
        return blocks

    def check(self, project: Project) -> Result:
        return nested(project, self.pattern, *self.needs(project))


_NUMBER = Rule("math_number", words="a number")
_RANDOM = Rule("device_random")
_COL, _ROW, _HAND = (
    Rule(f"variables_get={name}", words=f"the variable {name}") for name in ("col", "row", "hand")
)
_RANDOM_COL, _RANDOM_ROW = (
    Rule(f"variables_set={name}", _RANDOM, words=f"“set {name} to pick random”")
    for name in ("col", "row")
)
_LOUD = Rule(
    "logic_compare=GT", Rule("device_get_sound_level"), _NUMBER, words="“sound level > number”"
)
_IF_LOUD = Rule("controls_if", _LOUD, _RANDOM_ROW, _RANDOM_COL, words="the “if” on the sound level")
_POINT = Rule("device_point", _ROW, _COL, words="“point x col y row”")
_UNPLOT = Rule("device_unplot", _COL, _ROW, words="“unplot x col y row”")
_NEXT_COL = Rule("math_arithmetic=ADD", _COL, _NUMBER, words="“col + number”")
_PLOT = Rule("device_plot", _NEXT_COL, _ROW, words="“plot x col + number y row”")
_IF_LIT = Rule("controls_if", _POINT, _UNPLOT, _PLOT, words="the “if” that moves a lit LED")
_REPEAT = Rule("controls_repeat_ext", _IF_LIT, _IF_LOUD, words="a “repeat” with both “if” blocks")
_PARAMETER = "|".join(
    [f"argument_reporter_{type}" for type in ("string", "number", "boolean", "array", "custom")]
    + ["variables_get_reporter"]
)
_SHOWN = (
    Rule("device_print_message", Rule(_PARAMETER)),
    Rule("device_show_number", Rule("argument_reporter_number")),
)


@hidden("Sets the radio group on start")
def set_radio_group_on_start(project: Project) -> Result:
    """On start holds radio set group."""
    return block_inside(project, "radio_set_group", "pxt-on-start")


@hidden("Sends a radio string when a button is pressed")
def send_radio_string_on_button_press(project: Project) -> Result:
    """A button's handler holds radio send string."""
    return block_inside(project, "radio_datagram_send_string", "device_button_event")


@hidden("Listens for radio messages")
def any_on_radio_received(project: Project) -> Result:
    """There is an on radio received with something in it."""
    events = [block for block in project.everything if block.type in kinds.RECEIVES]
    return does(project, events, "listens to the radio", "Put blocks inside “on radio received”.")


@hidden("Shows the radio message that it receives")
def on_radio_received_and_displayed(project: Project) -> Result:
    """On radio received holds show string or show number, of what was received."""
    shown = [block for rule in _SHOWN for block in rule.met(project)]
    events = "radio_on_number_drag|radio_on_string_drag|radio_on_value_drag"
    return nested(project, events, ("“show string” or “show number” of what was received", shown))


@hidden("Responds to a shake")
def on_shake_gesture(project: Project) -> Result:
    """There is an on shake with something in it."""
    events = [block for block in project.everything if block.type == "device_gesture_event"]
    shakes = [event for event in events if event.fields.get("NAME") == "Gesture.Shake"]
    return does(project, shakes, "responds to a shake", "Put blocks inside “on shake”.")


@hidden("Sets a variable named hand")
def variable_declared_called_hand(project: Project) -> Result:
    """The variable hand is set."""
    return block_used_n_times(project, "variables_set=hand")


@hidden("Checks what hand is equal to")
def hand_equal_to_number(project: Project) -> Result:
    """An = comparison reads the variable hand."""
    return Rule("logic_compare=EQ", _HAND).check(project)


@hidden("Shows an icon under a condition")
def conditional_show_icon(project: Project) -> Result:
    """An if holds show icon."""
    return block_inside(project, "basic_show_icon", "controls_if")


@hidden("Shows an icon on start")
def show_icon_on_start(project: Project) -> Result:
    """On start holds show icon."""
    return block_inside(project, "basic_show_icon", "pxt-on-start")


@hidden("Reads the sound level")
def get_sound_level(project: Project) -> Result:
    """The sound level is read, in code that can run."""
    levels = [block for block in project.everything if block.type == "device_get_sound_level"]
    return does(project, levels, "listens", "Use “sound level”, from the Input drawer.")


@hidden("Checks whether the sound level is above a number")
def soundlevel_greater_than_check(project: Project) -> Result:
    """A > comparison holds the sound level and a number."""
    return _LOUD.check(project)


@hidden("Picks a random row and col when it is loud")
def soundlevel_gt_condition(project: Project) -> Result:
    """An if compares the sound level with a number, and sets row and col at random."""
    return _IF_LOUD.check(project)


@hidden("Sets col to a random number")
def col_variable_set_random(project: Project) -> Result:
    """The variable col is set with pick random."""
    return _RANDOM_COL.check(project)


@hidden("Sets row to a random number")
def row_variable_set_random(project: Project) -> Result:
    """The variable row is set with pick random."""
    return _RANDOM_ROW.check(project)


@hidden("Checks the LED at col and row")
def point_bool_check(project: Project) -> Result:
    """Point reads the variables col and row."""
    return _POINT.check(project)


@hidden("Turns off the LED at col and row")
def unplot_vars_used(project: Project) -> Result:
    """Unplot reads the variables col and row."""
    return _UNPLOT.check(project)


@hidden("Adds a number to col")
def col_add_num(project: Project) -> Result:
    """A + holds the variable col and a number."""
    return _NEXT_COL.check(project)


@hidden("Turns on an LED further along the row")
def plot_vars_used(project: Project) -> Result:
    """Plot holds col plus a number, and row."""
    return _PLOT.check(project)


@hidden("Moves the LED at col and row if it is lit")
def point_condition(project: Project) -> Result:
    """An if checks the LED at col and row, turns it off, and turns on one further along."""
    return _IF_LIT.check(project)


@hidden("The Blow Away project is complete")
def blow_away_completeness(project: Project) -> Result:
    """Forever holds a repeat with both of the tutorial's ifs, and on start shows an icon."""
    loop = Rule("device_forever", _REPEAT).check(project)
    start = show_icon_on_start(project)
    return start if start.outcome is not Outcome.LOOKS_GOOD else loop
