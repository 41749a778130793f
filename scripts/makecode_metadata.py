"""Write evalnb/subjects/makecode/metadata.json from the pxt-microbit npm package.

npm install --ignore-scripts pxt-microbit@9.1.1
python scripts/makecode_metadata.py node_modules/pxt-microbit
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

HOME = Path(__file__).parent.parent / "evalnb/subjects/makecode"
METHOD, FUNCTION, VARIABLE, ENUM, MEMBER = 1, 3, 4, 6, 7
PLAIN_SHADOWS = {"number": "math_number", "string": "text", "boolean": "logic_boolean"}
HOMES = {"__internal": "math", "soundexpression": "music"}  # namespaces that are no category

# The editor defines these in its own code, so the package has no symbol for them.
# [NAME:options=default] is a field, (NAME:type=default@shadow) a value input, {NAME} a body.
BUILT_IN = """
basic | pxt-on-start | event | on start {HANDLER}
loops | controls_repeat_ext | | repeat (TIMES:number=4@math_whole_number) times do {DO}
loops | device_while | | while (COND:boolean=false) do {DO}
loops | pxt_controls_for | | for (VAR:any=index@variables_get_reporter) from 0 to \
(TO:number=4@math_whole_number) do {DO}
loops | pxt_controls_for_of | | for element (VAR:any=value@variables_get_reporter) of \
(LIST:any=list@variables_get) do {DO}
loops | pxt_pause_until | | pause until (PREDICATE:boolean=true)
loops | break_keyword | | break
loops | continue_keyword | | continue
loops | controls_simple_for | hidden | for [VAR=index] from 0 to (TO:number=4) do {DO}
loops | controls_for_of | hidden | for element [VAR=value] of (LIST:any) do {DO}
logic | controls_if | | if (IF0:boolean=true) then {DO0}
logic | logic_compare | boolean | (A:any=0@math_number) [OP:compare] (B:any=0@math_number)
logic | logic_operation | boolean | (A:boolean) [OP:logic] (B:boolean)
logic | logic_negate | boolean | not (BOOL:boolean)
logic | logic_boolean | boolean | [BOOL:truth]
variables | variables_set | | set [VAR=item] to (VALUE:any=0@math_number)
variables | variables_change | | change [VAR=item] by (VALUE:number=1)
variables | variables_get | any | [VAR=item]
variables | variables_get_reporter | any hidden | [VAR=item]
math | math_arithmetic | number | (A:number=0) [OP:arithmetic] (B:number=0)
math | math_number | number | [NUM=0]
math | math_modulo | number | remainder of (DIVIDEND:number=0) / (DIVISOR:number=1)
math | math_op2 | number | [op:extreme] of (x:number=0) and (y:number=0)
math | math_op3 | number | absolute of (x:number=0)
math | math_js_op | number | [OP:function] (ARG0:number=0)
math | math_js_round | number | [OP:rounding] (ARG0:number=0)
math | math_whole_number | number hidden | [NUM=0]
math | math_integer | number hidden | [NUM=0]
math | math_number_minmax | number hidden | [SLIDER=0]
functions | function_definition | event | function [function_name=doSomething] {STACK}
functions | function_call | | call [function_name=doSomething]
functions | function_call_output | any | call [function_name=doSomething]
functions | function_return | | return (RETURN_VALUE:any=0@math_number)
functions | argument_reporter_number | number hidden | [VALUE=num]
functions | argument_reporter_string | string hidden | [VALUE=text]
functions | argument_reporter_boolean | boolean hidden | [VALUE=bool]
functions | argument_reporter_array | any hidden | [VALUE=list]
functions | argument_reporter_custom | any hidden | [VALUE=item]
functions | procedures_defnoreturn | event hidden | function [NAME=doSomething] {STACK}
functions | procedures_callnoreturn | hidden | call function [NAME=doSomething]
arrays | lists_create_with | any[] | array of (ADD0:any=0@math_number) (ADD1:any=1@math_number)
arrays | lists_length | number | length of array (VALUE:any=list@variables_get)
arrays | lists_index_get | any | (LIST:any=list@variables_get) get value at (INDEX:number=0)
arrays | lists_index_set | | (LIST:any=list@variables_get) set value at (INDEX:number=0) to \
(VALUE:any)
text | text | string | [TEXT]
text | text_length | number | length of (VALUE:any=Hello@text)
text | text_join | string | join (ADD0:any=Hello@text) (ADD1:any=World@text)
grey | typescript_statement | hidden | [CODE]
grey | typescript_expression | any hidden | [EXPRESSION]
"""
SLOT = re.compile(r"([\[({])(\w+)(?::(\w+))?(?:=(\w+))?(?:@(\w+))?[\])}]")
BUILT_IN_OPTIONS = {
    "compare": {"EQ": "=", "NEQ": "≠", "LT": "<", "LTE": "≤", "GT": ">", "GTE": "≥"},
    "logic": {"AND": "and", "OR": "or"},
    "truth": {"TRUE": "true", "FALSE": "false"},
    "arithmetic": {"ADD": "+", "MINUS": "-", "MULTIPLY": "×", "DIVIDE": "/", "POWER": "**"},
    "extreme": {"min": "min", "max": "max"},
    "function": {"sqrt": "square root"}
    | {name: name for name in ("sin", "cos", "tan", "asin", "acos", "atan2")}
    | {"idiv": "integer /", "imul": "integer ×"},
    "rounding": {"round": "round", "ceil": "ceiling", "floor": "floor", "trunc": "truncate"},
}
BUILT_IN_CATEGORIES = {  # weight, and whether it is under Advanced
    "loops": (50.09, False),
    "logic": (50.08, False),
    "variables": (50.07, False),
    "math": (50.06, False),
    "functions": (50.08, True),
    "arrays": (50.07, True),
    "text": (50.06, True),
    "grey": (0, True),
}


def kind(symbol: Json) -> int:
    return abs(int(symbol.get("kind", MEMBER)))


def filled(**values: Any) -> Json:
    return {name: value for name, value in values.items() if value}


def built_in_blocks() -> Json:
    blocks = {}
    for rank, line in enumerate(BUILT_IN.strip().splitlines()):
        category, id, flags, label = (cell.strip() for cell in line.split("|"))
        parts: list[str | Json] = []
        for piece in re.split(r"([\[({].*?[\])}])", label):
            if slot := SLOT.fullmatch(piece):
                bracket, name, type, default, shadow = slot.groups("")
                role = {"[": "field", "(": "value", "{": "body"}[bracket]
                shadow = shadow or (PLAIN_SHADOWS[type] if role == "value" and default else "")
                parts.append(
                    filled(name=name, kind=role, type=type, default=default, shadow=shadow)
                )
            elif piece.strip():
                parts.append(piece.strip())
        shape = flags.replace("hidden", "").strip()
        blocks[id] = filled(
            parts=parts,
            category=category,
            shape={"": "statement", "event": "event"}.get(shape, "value"),
            returns="" if shape == "event" else shape,
            weight=54 if id == "pxt-on-start" else 200 - rank,
            hidden="hidden" in flags,
        )
    return blocks


class Api:
    def __init__(self, target: Json) -> None:
        self.symbols: Json = {}
        for package in target["apiInfo"].values():
            for name, symbol in package["apis"]["byQName"].items():
                self.symbols.setdefault(name, {"attributes": {}} | symbol)
        self.options: Json = dict(BUILT_IN_OPTIONS)

    def blocks(self) -> Json:
        blocks = {}
        for name, symbol in self.symbols.items():
            attributes = symbol["attributes"]
            if kind(symbol) in (METHOD, FUNCTION) and "_def" in attributes:
                blocks[self.block_id(name)] = self.block(name, symbol)
        return blocks

    def block_id(self, name: str) -> str:
        return str(self.symbols[name]["attributes"].get("blockId", name.replace(".", "_")))

    def block(self, name: str, symbol: Json) -> Json:
        attributes = symbol["attributes"]
        callbacks = [p for p in symbol.get("parameters", []) if "=>" in p.get("type", "")]
        parts = self.parts(name, symbol)
        if attributes.get("imageLiteral"):
            parts.append(filled(name="LEDS", kind="field", type="leds", argument=1))
        for callback in callbacks:
            position = symbol["parameters"].index(callback) + 1
            parts.append(filled(name="HANDLER", kind="body", argument=position))
        returns = symbol.get("retType", "").replace("void", "")
        namespace = attributes.get("blockNamespace", name.split(".")[0]).lower()
        return filled(
            parts=parts,
            category=HOMES.get(namespace, namespace),
            shape="value" if returns else "event" if callbacks else "statement",
            returns=returns,
            group=attributes.get("group"),
            weight=attributes.get("weight", 50),
            advanced=bool(attributes.get("advanced")),
            hidden=bool(attributes.get("deprecated") or attributes.get("blockHidden")),
            columns=5 * attributes.get("imageLiteral", 0),
            receives=[
                (parameter["name"], parameter["type"])
                for callback in callbacks
                for parameter in callback.get("handlerParameters", [])
            ],
            repeatable=bool(attributes.get("blockAllowMultiple")),
            handler_key=attributes.get("blockHandlerKey"),
            typescript=name,
            python=symbol.get("pyQName", name),
        )

    def parts(self, name: str, symbol: Json) -> list[str | Json]:
        attributes = symbol["attributes"]
        parameters = [
            {"name": "this", "type": name.rpartition(".")[0]},
            *symbol.get("parameters", []),
        ]
        names = [parameter["name"] for parameter in parameters]
        position = 0 if symbol.get("isInstance") else 1
        parts: list[str | Json] = []
        for section in ("_def", "_expandedDef"):
            if section == "_expandedDef" and section in attributes:
                parts.append("||")
            for part in attributes.get(section, {}).get("parts", []):
                if part["kind"] == "param":
                    by_name = part["ref"] and part["name"] in names
                    argument = names.index(part["name"]) if by_name else position
                    slot = self.slot(part, parameters[argument], attributes)
                    parts.append(slot | filled(argument=argument))
                    position += 1
                elif words := "|" if part["kind"] == "break" else part.get("text", "").strip():
                    parts.append(words)
        return parts

    def slot(self, part: Json, parameter: Json, attributes: Json) -> Json:
        def setting(attribute: str) -> Any:
            settings = attributes.get(attribute, {})
            return settings.get(parameter["name"], settings.get(part["name"]))

        type = parameter.get("type", "number")
        type = {"String": "string", "Array": "any[]", "T": "any"}.get(type, type)
        shadow = part.get("shadowBlockId") or setting("_shadowOverrides")
        default = str(setting("paramDefl") or parameter.get("default") or "").strip('"')
        if attributes.get("blockId") is None and attributes.get("shim") == "TD_ID":
            type = "Math"  # the block of constants lists a namespace
        if (self.list_options(type) and not shadow) or setting("paramFieldEditor"):
            type = "number" if setting("paramFieldEditor") == "note" else type  # saved in hertz
            return filled(name=part["name"], kind="field", type=type, default=default)
        if not shadow and "min" in parameter.get("options", {}):
            shadow = "math_number_minmax"
        shadow = shadow or PLAIN_SHADOWS.get(type)
        default = "" if default == "this" else default
        if not shadow and type != "any":
            shadow = "variables_get"
            default = part.get("varName") or default or part["name"]
        if (setting("paramShadowOptions") or {}).get("toString"):
            type = "any"
        return filled(name=part["name"], kind="value", type=type, default=default, shadow=shadow)

    def list_options(self, type: str) -> bool:
        """Record the dropdown of an enum, or of a class with fixed instances, if it is one."""
        owner = self.symbols.get(type, {"attributes": {}})
        if kind(owner) == ENUM or type == "Math":
            members = [
                name
                for name, symbol in self.symbols.items()
                if name.rpartition(".")[0] == type and kind(symbol) in (MEMBER, VARIABLE)
            ]
        elif owner["attributes"].get("fixedInstances"):
            members = [
                name
                for name, symbol in self.symbols.items()
                if symbol["attributes"].get("fixedInstance")
                and name.partition(".")[0].lower() == type.partition(".")[0].lower()
            ]
        else:
            return False
        self.options[type] = {
            name: re.sub(r"\{id:\w+\}", "", self.symbols[name]["attributes"].get("block", ""))
            or name.rpartition(".")[2]
            for name in members
        }
        return True

    def categories(self, used: set[str], colours: Json) -> Json:
        namespaces = {name.lower(): symbol["attributes"] for name, symbol in self.symbols.items()}
        categories = {}
        for name in used:
            own = namespaces.get(name, {})
            weight, advanced = BUILT_IN_CATEGORIES.get(
                name, (own.get("weight", 50), bool(own.get("advanced")))
            )
            label = own.get("block", name.capitalize())
            colour = colours.get(name) or own.get("color", "#717171")
            categories[name] = [label, colour, weight, advanced, own.get("groups", [])]
        return dict(sorted(categories.items(), key=lambda c: (c[1][3], -c[1][2], c[0])))

    def python_members(self) -> Json:
        members = (name for options in self.options.values() for name in options)
        return {
            self.symbols[name]["pyQName"]: name
            for name in members
            if "pyQName" in self.symbols.get(name, {})
        }

    def member_blocks(self) -> Json:
        """The block that stands for a member of each enum, outside a dropdown."""
        return {
            name.rpartition(".")[0]: self.block_id(symbol["attributes"]["blockIdentity"])
            for name, symbol in self.symbols.items()
            if "blockIdentity" in symbol["attributes"]
        }


def pictures(source: str) -> Json:
    drawn = re.findall(
        r"case (\w+\.\w+)\s*:\s*return images\.createImage\(`(.*?)`", source, re.DOTALL
    )
    return {name: re.sub(r"[^#.]", "", leds) for name, leds in drawn}


def main(package: Path) -> None:
    target = json.loads((package / "built/target.json").read_text("utf-8"))
    version = json.loads((package / "package.json").read_text("utf-8"))["version"]
    api = Api(target)
    blocks = api.blocks() | built_in_blocks()
    used = {block["category"] for block in blocks.values()}
    tables = {
        "blocks": blocks,
        "categories": api.categories(used, target["appTheme"]["blockColors"]),
        "options": api.options,
        "pictures": pictures(target["bundledpkgs"]["core"]["icons.ts"]),
        "python_members": api.python_members(),
        "member_blocks": api.member_blocks(),
    }

    def compact(value: object) -> str:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    sections = [  # a row a line, so that a new version of MakeCode gives a readable diff
        f'"{name}":{{\n' + ",\n".join(f"{compact(k)}:{compact(v)}" for k, v in rows.items()) + "}"
        for name, rows in tables.items()
    ]
    (HOME / "metadata.json").write_text("{" + ",\n".join(sections) + "}\n", "utf-8")
    credit = f"metadata.json is generated from pxt-microbit {version}, under this licence.\n\n"
    licence = (package / "LICENSE.txt").read_text("utf-8")
    (HOME / "metadata.LICENSE.txt").write_text(credit + licence.strip() + "\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
