import Lean.ToExpr
import SampleComp.Masks

/-! A checker of LRAT proofs without RAT steps, simple enough for the kernel to run.

Variable `v` has the literals `2 * v` and, negated, `2 * v + 1`. -/
namespace SampleComp

/-- Values by number. The kernel has no quick arrays. -/
inductive Lookup (α : Type) where
  | leaf (value : α)
  | node (firstOnRight : Nat) (left right : Lookup α)
  deriving Lean.ToExpr

def Lookup.ofArray [Inhabited α] (values : Array α) (start := 0) (stop := values.size) : Lookup α :=
  if start + 1 < stop then
    let middle := (start + stop) / 2
    .node middle (ofArray values start middle) (ofArray values middle stop)
  else .leaf (values.getD start default)
termination_by stop - start

/-! The kernel runs a bare recursor four times as fast as a recursive definition, but the compiler takes only the
latter. So the two innermost loops are written both ways, and proved equal. -/

noncomputable def Lookup.get (number : Nat) (table : Lookup α) : α :=
  table.rec id fun first _ _ left right => (Nat.ble first number).rec left right

def Lookup.getCompiled (number : Nat) : Lookup α → α
  | leaf value => value
  | node first left right => bif Nat.ble first number then right.getCompiled number else left.getCompiled number

@[csimp] theorem Lookup.get_eq : @Lookup.get = @Lookup.getCompiled := by
  funext α number table
  induction table with
  | leaf => rfl
  | node first _ _ left right => rw [getCompiled, ← left, ← right, get]; dsimp only; cases Nat.ble first number <;> rfl

noncomputable def unrefuted (refuted : Nat) (clause : List Nat) : List Nat :=
  clause.rec [] fun literal _ rest => (has refuted literal).rec (literal :: rest) rest

def unrefutedCompiled (refuted : Nat) (clause : List Nat) : List Nat :=
  clause.filter fun literal => !has refuted literal

@[csimp] theorem unrefuted_eq : @unrefuted = @unrefutedCompiled := by
  funext refuted clause
  induction clause with
  | nil => rfl
  | cons literal _ ih =>
    unfold unrefuted unrefutedCompiled at *
    rw [List.filter_cons, ← ih]
    dsimp only
    cases has refuted literal <;> rfl

@[inline] def negate (literal : Nat) : Nat := bif Nat.beq (Nat.mod literal 2) 0 then literal.succ else literal.pred

/-- Unit propagation through the hinted clauses ends in a conflict. `refuted` has a bit for each false literal. -/
def propagate (clauses : Lookup (List Nat)) (known : Nat) : (hints : List Nat) → (refuted : Nat) → Bool
  | [], _ => false
  | hint :: hints, refuted =>
    Nat.blt hint known && match unrefuted refuted (clauses.get hint) with
      | [] => true
      | [unit] => propagate clauses known hints (withBit refuted (negate unit))
      | _ => false

/-- Each clause from number `known` on follows from earlier ones by its hints, and the last is empty. -/
def checkLrat (clauses : Lookup (List Nat)) : (steps : List (List Nat)) → (known : Nat) → Bool
  | [], known => Nat.blt 0 known && (clauses.get known.pred).isEmpty
  | hints :: steps, known =>
    propagate clauses known hints (maskOf (clauses.get known)) && checkLrat clauses steps (Nat.add known 1)

def Satisfied (truth : Nat → Prop) (literal : Nat) : Prop := truth (literal / 2) ↔ literal % 2 = 0

variable {clauses : Lookup (List Nat)} {truth : Nat → Prop}

theorem Satisfied.negate {literal} (h : Satisfied truth literal) : ¬ Satisfied truth (negate literal) := by
  have value : SampleComp.negate literal = if literal % 2 = 0 then literal + 1 else literal - 1 := by
    simp only [SampleComp.negate, cond_eq_ite, Nat.beq_eq]; rfl
  have : SampleComp.negate literal / 2 = literal / 2 := by split at value <;> omega
  unfold Satisfied at *
  rw [this, h]
  split at value <;> omega

theorem propagate_sound {known hints}
    (earlier : ∀ i < known, ∃ literal ∈ clauses.get i, Satisfied truth literal) :
    ∀ {refuted}, propagate clauses known hints refuted = true →
      ∃ literal, refuted.testBit literal = true ∧ Satisfied truth literal := by
  induction hints with
  | nil => simp [propagate]
  | cons hint hints ih =>
    intro refuted h
    simp only [propagate, Bool.and_eq_true, Nat.blt_eq] at h
    obtain ⟨early, h⟩ := h
    have ⟨literal, mem, holds⟩ := earlier hint early
    by_cases bit : refuted.testBit literal = true
    · exact ⟨literal, bit, holds⟩
    have isOpen : literal ∈ unrefuted refuted (clauses.get hint) := by simp [unrefuted_eq, unrefutedCompiled, mem, bit]
    split at h
    next empty => rw [empty] at isOpen; cases isOpen
    next unit single =>
      rw [single, List.mem_singleton] at isOpen
      have ⟨other, bit, also⟩ := ih h
      exact ⟨other, (testBit_withBit.1 bit).resolve_right fun same => holds.negate (isOpen ▸ same ▸ also), also⟩
    next => cases h

theorem lrat_sound {steps} :
    ∀ {known}, checkLrat clauses steps known = true →
      ¬ ∀ i < known, ∃ literal ∈ clauses.get i, Satisfied truth literal := by
  induction steps with
  | nil =>
    intro known h earlier
    simp only [checkLrat, Bool.and_eq_true, Nat.blt_eq, List.isEmpty_iff] at h
    have := earlier known.pred (Nat.pred_lt_self h.1)
    rw [h.2] at this
    simp at this
  | cons hints steps ih =>
    intro known h earlier
    simp only [checkLrat, Bool.and_eq_true] at h
    refine ih h.2 fun i early => ?_
    rcases Nat.lt_succ_iff_lt_or_eq.1 early with early | rfl
    · exact earlier i early
    · simpa using propagate_sound earlier h.1

end SampleComp
