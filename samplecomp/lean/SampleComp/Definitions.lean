/-! # Sample compression schemes

The points are `0, …, n - 1` and the labels are `0, …, m - 1`. -/
namespace SampleComp

/-- A label, or `none`, at each point. Concepts, samples and predictors all have this form. -/
abbrev Labelling (n m : Nat) := Fin n → Option (Fin m)

/-- A class is a set of concepts. A partial concept has `none` where it is undefined. -/
abbrev Class (n m : Nat) := Labelling n m → Prop

variable {n m : Nat}

/-- `S ⊑ h`: every example of `S` is one of `h`. For a predictor: `h` is right on all of `S`. -/
def Within (S h : Labelling n m) : Prop := ∀ x y, S x = some y → h x = some y
infix:50 " ⊑ " => Within

/-- A sample is a set of examples that one concept gets right. It may be empty. -/
def Realizable (C : Class n m) (S : Labelling n m) : Prop := ∃ c, C c ∧ S ⊑ c

/-- The points at which `S` has a label, in ascending order. -/
def points (S : Labelling n m) : List (Fin n) := (List.finRange n).filter fun x => (S x).isSome

def Total (h : Labelling n m) : Prop := ∀ x, h x ≠ none

structure Kind where
  labelled : Bool
  proper : Bool
  stable : Bool

/-- A scheme that keeps at most `size` examples, and sends nothing else. -/
structure Scheme (C : Class n m) (kind : Kind) (size : Nat) where
  compress : Labelling n m → Labelling n m
  reconstruct : Labelling n m → Labelling n m
  keeps_part : ∀ S, Realizable C S → compress S ⊑ S
  keeps_few : ∀ S, Realizable C S → (points (compress S)).length ≤ size
  is_right : ∀ S, Realizable C S → S ⊑ reconstruct (compress S)
  /-- A proper scheme predicts a concept. Any other may predict any label at each point. -/
  admissible : ∀ S, Realizable C S →
    if kind.proper then C (reconstruct (compress S)) else Total (reconstruct (compress S))
  /-- An unlabelled scheme reconstructs from the kept points alone. -/
  unlabelled : kind.labelled = false → ∀ K K', points K = points K' → reconstruct K = reconstruct K'
  /-- In a stable scheme, every sample between `S` and what `S` keeps keeps the same. -/
  stable : kind.stable = true →
    ∀ S T, Realizable C S → compress S ⊑ T → T ⊑ S → compress T = compress S

def HasScheme (C : Class n m) (kind : Kind) (size : Nat) : Prop := Nonempty (Scheme C kind size)

def NeedsAtLeast (C : Class n m) (kind : Kind) (size : Nat) : Prop :=
  ∀ k, HasScheme C kind k → size ≤ k

def LeastSize (C : Class n m) (kind : Kind) (size : Nat) : Prop :=
  HasScheme C kind size ∧ NeedsAtLeast C kind size

/-- A concept as a row of a table. The number `m`, which is no label, stands for "undefined". -/
def row (c : Labelling n m) : List Nat := (List.finRange n).map fun x => (c x).elim m Fin.val

/-- The rows of a table that is too long for a list: one on each line, with spaces between labels. -/
def readRows (text : String) : List (List Nat) :=
  (text.splitOn "\n").map fun line => (line.splitOn " ").map String.toNat!

end SampleComp
