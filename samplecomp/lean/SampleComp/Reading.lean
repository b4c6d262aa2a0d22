/-! Reading certificates from text. Nothing is proved about this, or needs to be: the checkers take any data. -/
namespace SampleComp

/-- Lines of hexadecimal numbers. Every line ends with a line break. -/
def readLines (text : String) : List (List Nat) := Id.run do
  let mut lines := #[]
  let mut line := []
  let mut number := 0
  let mut started := false
  for byte in text.toUTF8 do
    if byte ≥ '0'.toUInt8 then
      number := 16 * number + (if byte ≥ 'a'.toUInt8 then byte - 'a'.toUInt8 + 10 else byte - '0'.toUInt8).toNat
      started := true
    else
      if started then line := number :: line
      number := 0
      started := false
      if byte == '\n'.toUInt8 then
        lines := lines.push line.reverse
        line := []
  return lines.toList

def readEach (read : List Nat → Option α) (text : String) : List α := (readLines text).filterMap read

def readMasks : String → List Nat := readEach List.head?

def readTriples (make : Nat → Nat → Nat → α) : String → List α := readEach fun
  | [a, b, c] => make a b c
  | _ => none

/-- The first number of each line, after the others. -/
def readTagged : String → List (List Nat × Nat) := readEach fun
  | tag :: rest => (rest, tag)
  | [] => none

end SampleComp
