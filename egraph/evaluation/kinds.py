"""The kinds of difference between gold and predicted events."""

from enum import StrEnum


class Kind(StrEnum):
    MISSED_EVENT = "missed_event"
    SPURIOUS_EVENT = "spurious_event"
    WRONG_TYPE = "wrong_type"
    TRIGGER_BOUNDARY = "trigger_boundary"
    MISSED_ARGUMENT = "missed_argument"
    SPURIOUS_ARGUMENT = "spurious_argument"
    WRONG_ROLE = "wrong_role"
    ARGUMENT_BOUNDARY = "argument_boundary"
    WRONG_TRIGGER = "wrong_trigger"
    MERGED_OR_SPLIT = "merged_or_split"

    @property
    def description(self) -> str:
        return _LONGER.get(self) or self.replace("_", " ")


_LONGER = {Kind.WRONG_TRIGGER: "attached to the wrong trigger", Kind.MERGED_OR_SPLIT: "events merged or split"}
