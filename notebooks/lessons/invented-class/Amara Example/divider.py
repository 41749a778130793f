top, bottom = 2000, 1000
out = 9 * bottom / (top + bottom)
print(f"sensor: {out:.1f} V")
