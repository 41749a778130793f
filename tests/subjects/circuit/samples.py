"""Circuits written by naming nodes, each of which gets a label and a place of its own."""

HEADER = "$ 1 0.000005 10.2 50 5 50 5e-11\n"
DIVIDER = f"""{HEADER}v 0 96 0 0 0 0 40 6 0 0 0.5
r 0 0 96 0 0 2000
r 96 0 96 96 0 1000
w 96 96 0 96 0
207 96 0 144 0 4 Vout
"""
DIVIDER_XML = """<cir f="1" ts="0.000005">
  <v x="0 96 0 0" f="0" wf="0" maxv="6"/>
  <r x="0 0 96 0" f="0" r="2000"/>
  <r x="96 0 96 96" f="0" r="1000"/>
  <rw x="96 96 0 96" f="0">96,96;48,128;0,96</rw>
  <ln x="96 0 144 0" f="0" te="Vout"/>
  <o en="1"><p v="0"/></o>
</cir>
"""
_POSTS = {
    "t": [(0, 0), (64, -16), (64, 16)],  # base, collector and emitter of an NPN
    "f": [(0, 0), (64, 16), (64, -16)],
    "a": [(0, -16), (0, 16), (64, 0)],
    "S": [(0, 0), (64, -16), (64, 16)],
    "174": [(0, 0), (64, 0), (32, -16)],
    **{code: [(0, 16), (0, -16), (64, 0)] for code in ("150", "151", "152", "153", "154", "431")},
}


def circuit(*parts):
    """Each part is "code node node...: flags and parameters". Node 0 is ground."""
    lines = []
    for row, part in enumerate(parts):
        head, _, settings = part.partition(":")
        code, *nodes = head.split()
        y = 96 * row
        lines.append(f"{code} 0 {y} 64 {y} {settings.strip() or 0}")
        for node, (x, dy) in zip(nodes, _POSTS.get(code, [(0, 0), (64, 0)]), strict=False):
            place = f"{x} {y + dy} {x} {y + dy + 16}"
            lines.append(f"g {place} 0" if node == "0" else f"207 {place} 4 {node}")
    return HEADER + "\n".join(lines) + "\n"


def rail(node, volts):
    return f"R {node}: 0 0 40 {volts} 0"


def resistor(a, b, ohms):
    return f"r {a} {b}: 0 {ohms}"


def random_network(rng, size):
    """Resistors, diodes and followers, as CircuitJS text and as the same netlist for SPICE."""
    volts = rng.choice([5, 9, 12])
    parts, spice = [rail("n0", volts)], ["network", f"V1 n0 0 {volts}"]

    def resist(a, b):
        ohms = rng.choice([220, 470, 1000, 4700, 10000])
        parts.append(resistor(a, b, ohms))
        spice.append(f"R{len(spice)} {a} {b} {ohms}")

    for index in range(1, size + 1):
        node, earlier = f"n{index}", f"n{rng.randrange(index)}"
        resist(node, "0")
        kind = rng.choice("rrdt")
        if kind == "t":
            parts.append(f"t {earlier} n0 {node}: 0 1 0 0 100")
            spice.append(f"Q{index} n0 {earlier} {node} Q")
        else:
            resist(node, earlier)
        if kind == "d":
            parts.append(f"d {node} 0: 2 1N4148")
            spice.append(f"D{index} {node} 0 D")
    spice += [".model Q NPN(IS=1e-13 BF=100 BR=1)", ".model D D(IS=4.352n RS=0.6458 N=1.906)"]
    return circuit(*parts), "\n".join([*spice, ".op", ".end", ""])
