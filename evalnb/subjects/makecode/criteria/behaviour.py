"""Criteria about what a program does. Only code that can run counts, grey blocks included."""

from evalnb.model import Count, Result, criterion
from evalnb.subjects.makecode import kinds
from evalnb.subjects.makecode.criteria.verdicts import BEHAVIOUR, at_least, does
from evalnb.subjects.makecode.project import Project


@criterion("Responds to at least {count} event(s)", group=BEHAVIOUR, limit=1)
def responds_to_events(project: Project, count: Count = 1) -> Result:
    """Handlers for buttons, gestures, pins, sound, radio and so on. Empty ones do not count."""
    events = list(filter(kinds.is_event, project.everything))
    hint = "Put blocks inside an event such as “on button A pressed”."
    return at_least(project, count, events, "working event handler", hint, project.acts)


@criterion("Reads input", group=BEHAVIOUR, limit=1)
def uses_input(project: Project) -> Result:
    """The program reacts to a button, sensor, pin or message. The clock is not input."""
    inputs = list(filter(kinds.is_input, project.everything))
    otherwise = "The program reads no input. Make it react to a button, a gesture or a sensor."
    return does(project, inputs, "reads input", otherwise)


@criterion("Produces output", group=BEHAVIOUR, limit=1)
def has_output(project: Project) -> Result:
    """The program shows something, makes a sound, or writes to a pin, serial or an extension."""
    outputs = list(filter(kinds.is_output, project.everything))
    otherwise = "The program has no output. Make it show something, play a sound or set a pin."
    return does(project, outputs, "produces output", otherwise)


@criterion("Sends radio messages", group=BEHAVIOUR, limit=1)
def sends_radio_message(project: Project) -> Result:
    """The program sends a number, a string or a value, on any group, the default one too."""
    sends = [block for block in project.everything if block.type in kinds.SENDS]
    otherwise = "The program sends no radio message. Use a “radio send” block."
    return does(project, sends, "sends a radio message", otherwise)


@criterion("Receives radio messages", group=BEHAVIOUR, limit=1)
def receives_radio_message(project: Project) -> Result:
    """The program does something with a radio message, on any group, the default one too."""
    receives = [block for block in project.everything if block.type in kinds.RECEIVES]
    otherwise = "The program receives no radio message. Put blocks inside “on radio received”."
    if project.used(kinds.ANY_RECEIVE - kinds.RECEIVES):
        otherwise = "Only the Radio drawer's own “on radio received” blocks count. Use one."
    return does(project, receives, "receives radio messages", otherwise)
