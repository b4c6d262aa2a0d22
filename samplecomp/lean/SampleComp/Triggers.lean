import Std.Data.HashMap
import SampleComp.Ranges

/-! The check of a peeling, or of any table with triggers. It lists no samples.

A sample uses the range of the first trigger `T` inside it. If `e` is one of its examples, then `T + e` is a sample and
holds no earlier trigger. So it is enough that the range allows every such `e`. -/
namespace SampleComp

variable {n m : Nat}

/-- For some sets of examples, the examples that would complete a set which is ruled out. -/
abbrev Completions := Std.HashMap (List Nat) Nat

/-- All that is ruled out is indeed not inside the sample. -/
def Completions.Miss (table : Completions) (sample : Nat) : Prop :=
  ∀ set e, (table.getD set 0).testBit e = true → (∀ u ∈ set, sample.testBit u = true) → sample.testBit e = false

/-- The tails of `set` are entered too, so that `lookUp` can stop early. -/
def Completions.add (table : Completions) (set : List Nat) (mask : Nat) : Completions :=
  let table := table.insert set (table.getD set 0 ||| mask)
  match set with
  | [] => table
  | _ :: tail => add table tail 0

theorem Completions.Miss.add {sample set} : ∀ {table : Completions} {mask}, table.Miss sample →
    (∀ e, mask.testBit e = true → (∀ u ∈ set, sample.testBit u = true) → sample.testBit e = false) →
    (table.add set mask).Miss sample := by
  have insert {table : Completions} {set mask} (old : table.Miss sample)
      (new : ∀ e, Nat.testBit mask e = true → (∀ u ∈ set, sample.testBit u = true) → sample.testBit e = false) :
      Miss (table.insert set (table.getD set 0 ||| mask)) sample := by
    intro other e
    simp only [Std.HashMap.getD_insert, beq_iff_eq]
    split
    next same => subst same; simpa [or_imp] using ⟨old set e, new e⟩
    next => exact old other e
  induction set with
  | nil => exact insert
  | cons _ _ ih => exact fun old new => ih (insert old new) (by simp)

def Completions.ruleOut (table : Completions) (set : List Nat) : Completions :=
  set.foldl (fun table e => table.add (set.erase e).reverse (withBit 0 e)) table

theorem Completions.Miss.ruleOut {table : Completions} {sample set} (old : table.Miss sample)
    (outside : ¬ maskOf set ≼ sample) : (table.ruleOut set).Miss sample := by
  refine List.foldlRecOn (motive := (Miss · sample)) set _ old fun table old e _ => old.add fun i bit rest => ?_
  obtain rfl : i = e := by simpa using bit
  refine Bool.eq_false_iff.2 fun inside => outside fun u hu => ?_
  by_cases same : u = i
  · exact same ▸ inside
  · exact rest u (List.mem_reverse.2 ((List.mem_erase_of_ne same).2 (testBit_maskOf.1 hu)))

/-- The examples that complete `chosen` together with some of the `others`. -/
def Completions.lookUp (table : Completions) (chosen : List Nat) : (others : List Nat) → Nat
  | [] => table.getD chosen 0
  | e :: others =>
    lookUp table chosen others ||| if table.contains (e :: chosen) then lookUp table (e :: chosen) others else 0

theorem Completions.Miss.lookUp {table : Completions} {sample e others} (miss : table.Miss sample) :
    ∀ {chosen}, (table.lookUp chosen others).testBit e = true → (∀ u ∈ chosen, sample.testBit u = true) →
      (∀ u ∈ others, sample.testBit u = true) → sample.testBit e = false := by
  induction others with
  | nil => exact fun bit inside _ => miss _ e bit inside
  | cons u others ih =>
    intro chosen bit inside rest
    have ⟨first, rest⟩ := List.forall_mem_cons.1 rest
    rw [Completions.lookUp, Nat.testBit_or, Bool.or_eq_true] at bit
    refine bit.elim (ih · inside rest) fun bit => ?_
    split at bit
    · exact ih bit (List.forall_mem_cons.2 ⟨first, inside⟩) rest
    · simp at bit

def walk (offers : List Nat) (earlier : Completions) : List (List Nat × Range) → Bool
  | [] => false
  | (trigger, r) :: later =>
    let mayOccur := unionOf id (offers.filter fun offer => trigger.all (has offer))
    if sub r.kept (maskOf trigger) && sub mayOccur (r.allows ||| earlier.lookUp [] trigger) then
      trigger.isEmpty || walk offers (earlier.ruleOut trigger) later
    else false

theorem walk_sound {offers sample steps} (offered : ∃ offer ∈ offers, sample ≼ offer) :
    ∀ {earlier}, walk offers earlier steps = true → earlier.Miss sample →
      ∃ step, steps.find? (fun step => sub (maskOf step.1) sample) = some step ∧ step.2.Holds sample := by
  induction steps with
  | nil => simp [walk]
  | cons step later ih =>
    intro earlier h miss
    simp only [walk, Bool.if_false_right, Bool.and_eq_true, decide_eq_true_eq, sub_iff, Bool.or_eq_true] at h
    obtain ⟨⟨kept, allowed⟩, rest⟩ := h
    by_cases inside : maskOf step.1 ≼ sample
    · refine ⟨step, List.find?_cons_of_pos (sub_iff.2 inside), kept.trans inside, fun e he => ?_⟩
      have members u (hu : u ∈ step.1) := inside u (testBit_maskOf.2 hu)
      have ⟨offer, mem, within⟩ := offered
      have := allowed e (testBit_unionOf.2
        ⟨offer, List.mem_filter.2 ⟨mem, by simpa using fun u hu => within u (members u hu)⟩, within e he⟩)
      rw [Nat.testBit_or, Bool.or_eq_true] at this
      exact this.resolve_right fun bit => by simp [miss.lookUp bit nofun members] at he
    · rw [List.find?_cons_of_neg (by simpa using inside)]
      refine ih (rest.resolve_left fun empty => inside ?_) (miss.ruleOut inside)
      simp [List.isEmpty_iff.1 empty, Sub]

/-- The cube offers two labels at one point, which no sample has. -/
def rivals (n m : Nat) : Listing → List (List Nat)
  | .rows _ => []
  | .cube => ((List.range (n * m)).flatMap fun e => (List.range e).map fun d => [d, e]).filter
      fun pair => !isLabelling n m (maskOf pair)

theorem miss_rivals (L) (S : Labelling n m) : ((rivals n m L).foldl Completions.ruleOut ∅).Miss (bits S) := by
  refine List.foldlRecOn (motive := (Completions.Miss · (bits S))) _ _ (fun _ _ => by simp)
    fun table old pair mem => old.ruleOut fun inside => ?_
  cases L with
  | rows => cases mem
  | cube => simpa [isLabelling_of_sub inside] using (List.mem_filter.1 mem).2

/-- First come triggers that are kept whole, each with its predictor. Each later one has the number of a range. -/
structure Triggers where
  peeled : List (List Nat × Nat)
  later : List (List Nat × Nat)
  ranges : List Range

def checkTriggers (n m : Nat) [NeZero m] (L : Listing) (kind : Kind) (size : Nat) (t : Triggers) : Bool :=
  let first := t.peeled.map fun (trigger, predicts) => (trigger, Range.mk (maskOf trigger) predicts predicts)
  let numbered := t.ranges.toArray
  let later := t.later.filterMap fun (trigger, number) => numbered[number]?.map (trigger, ·)
  let peeled := first.map (·.2)
  (peeled ++ t.ranges).all (Range.isOfKind n m L kind size) &&
    ascending ((entries n m kind (peeled ++ t.ranges)).mergeSort fun a b => a.1 ≤ b.1) &&
    (!kind.stable || apart (L.offers n m) peeled t.ranges) &&
    walk (L.offers n m) ((rivals n m L).foldl Completions.ruleOut ∅) (first ++ later)

theorem triggers_sound [NeZero m] {L} {C : Class n m} (listed : Lists L C) {kind size} (t : Triggers)
    (h : checkTriggers n m L kind size t = true) : HasScheme C kind size := by
  simp only [checkTriggers, Bool.and_eq_true, List.all_eq_true] at h
  obtain ⟨⟨⟨ofKind, sorted⟩, disjoint⟩, walked⟩ := h
  have ⟨decode, decodes⟩ := decoder_of_ascending sorted
  refine scheme_of_ranges listed ofKind ⟨decode, fun a ha => decodes a (List.mem_mergeSort.2 ha)⟩
    (fun stable => by simpa only [stable, Bool.not_true, Bool.false_or] using disjoint) fun S realizable => ?_
  have ⟨step, found, holds⟩ := walk_sound ((listed.samples S).1 realizable) walked (miss_rivals L S)
  refine ⟨step.2, holds, ?_⟩
  simp only [List.find?_append, List.find?_map, Function.comp_def] at found ⊢
  cases first : t.peeled.find? fun p => sub (maskOf p.1) (bits S) with
  | some p => simp only [first, Option.map_some, Option.some_or, Option.some.injEq] at found ⊢; exact found.symm ▸ rfl
  | none =>
    simp only [first, Option.map_none, Option.none_or] at found ⊢
    obtain ⟨_, _, numbered⟩ := List.mem_filterMap.1 (List.mem_of_find?_eq_some found)
    obtain ⟨r, listed, rfl⟩ := Option.map_eq_some_iff.1 numbered
    simpa using Array.mem_of_getElem? listed

end SampleComp
