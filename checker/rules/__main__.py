from checker.rules import manual

print(manual(), end="")
