import SampleComp.Lrat
import SampleComp.Ranges

/-! The check of a table that has no triggers, and too many samples to mark. An LRAT proof shows that no sample lies
outside all its ranges. Variable `2 * e` says that the sample has example `e`, and `2 * i + 1` that concept `i` has
the whole sample. -/
namespace SampleComp

variable {n m : Nat}

/-- The clauses on a sample that no range holds. -/
def escapes (count : Nat) (offers : List Nat) (ranges : List Range) : List (List Nat) :=
  let outside (mask : Nat) := (List.range count).filter (!has mask ·)
  (List.range offers.length).map (4 * · + 2) ::
    (offers.zipIdx.flatMap fun (offer, i) => (outside offer).map fun e => [4 * i + 3, 4 * e + 1]) ++
    ranges.map fun r => ((List.range count).filter (has r.kept)).map (4 * · + 1) ++ (outside r.allows).map (4 * ·)

theorem escapes_satisfied {count sample chosen offer} {offers : List Nat} {ranges : List Range}
    (listed : offers[chosen]? = some offer) (inside : sample ≼ offer)
    (bounded : ∀ e, sample.testBit e = true → e < count)
    (escaped : ∀ r ∈ ranges, (∀ e, r.kept.testBit e = true → e < count) ∧ ¬ r.Holds sample) :
    ∀ clause ∈ escapes count offers ranges, ∃ literal ∈ clause,
      Satisfied (fun v => if v % 2 = 0 then sample.testBit (v / 2) = true else v / 2 = chosen) literal := by
  generalize truth_is : (fun v => if v % 2 = 0 then sample.testBit (v / 2) = true else v / 2 = chosen) = truth
  have onExample e sign (_ : sign < 2) : Satisfied truth (4 * e + sign) ↔ (sample.testBit e = true ↔ sign = 0) := by
    rw [Satisfied, ← truth_is, show (4 * e + sign) / 2 = 2 * e by omega, show (4 * e + sign) % 2 = sign by omega]
    simp
  have onOffer i sign (_ : sign < 2) : Satisfied truth (4 * i + (2 + sign)) ↔ (i = chosen ↔ sign = 0) := by
    rw [Satisfied, ← truth_is]
    dsimp only
    split <;> omega
  simp only [escapes, List.cons_append, List.forall_mem_cons, List.forall_mem_append, List.forall_mem_flatMap,
    List.forall_mem_map]
  refine ⟨?_, fun (other, i) mem e outside => ?_, fun r mem => ?_⟩
  · exact ⟨_, List.mem_map_of_mem (List.mem_range.2 (List.getElem?_eq_some_iff.1 listed).1),
      (onOffer chosen 0 (by decide)).2 (by simp)⟩
  · by_cases same : i = chosen
    · obtain rfl : offer = other := Option.some.inj (listed.symm.trans (same ▸ List.mem_zipIdx_iff_getElem?.1 mem))
      refine ⟨_, .tail _ (.head _), (onExample e 1 (by decide)).2 (iff_of_false (fun bit => ?_) nofun)⟩
      simp [inside e bit] at outside
    · exact ⟨_, .head _, (onOffer i 1 (by decide)).2 (iff_of_false same nofun)⟩
  · have ⟨keptBounded, fails⟩ := escaped r mem
    by_cases keeps : r.kept ≼ sample
    · have ⟨e, bit, wrong⟩ : ∃ e, sample.testBit e = true ∧ r.allows.testBit e = false := by
        simpa [Sub] using mt (And.intro keeps) fails
      exact ⟨_, List.mem_append_right _ (List.mem_map_of_mem (a := e) (by simp [wrong, bounded e bit])),
        (onExample e 0 (by decide)).2 (by simp [bit])⟩
    · have ⟨e, bit, lacking⟩ : ∃ e, r.kept.testBit e = true ∧ sample.testBit e = false := by simpa [Sub] using keeps
      exact ⟨_, List.mem_append_left _ (List.mem_map_of_mem (a := e) (by simp [bit, keptBounded e bit])),
        (onExample e 1 (by decide)).2 (by simp [lacking])⟩

/-- The proof derives the further `clauses`, each by its hints in `steps`. -/
structure Cover where
  ranges : List Range
  clauses : List (List Nat)
  steps : List (List Nat)

def checkCover (n m : Nat) [NeZero m] (L : Listing) (kind : Kind) (size : Nat) (c : Cover) : Bool :=
  let formula := escapes (n * m) (L.offers n m) c.ranges
  let clauses := Lookup.ofArray (formula ++ c.clauses).toArray
  checkRanges n m L kind size c.ranges && (formula.zipIdx.all fun (clause, i) => clauses.get i == clause) &&
    checkLrat clauses c.steps formula.length

theorem cover_sound [NeZero m] {L} {C : Class n m} (listed : Lists L C) {kind size} (c : Cover)
    (h : checkCover n m L kind size c = true) : HasScheme C kind size := by
  simp only [checkCover, Bool.and_eq_true, List.all_eq_true, beq_iff_eq] at h
  obtain ⟨⟨valid, same⟩, proof⟩ := h
  refine scheme_of_cover listed valid fun S realizable right => Classical.byContradiction fun escaped => ?_
  have ⟨offer, mem, inside⟩ := (listed.samples S).1 realizable
  have ⟨chosen, found⟩ := List.getElem?_of_mem mem
  have all := escapes_satisfied (count := n * m) (ranges := c.ranges) found inside (fun _ => lt_of_testBit_bits)
    fun r mem => ⟨fun e bit => lt_of_testBit_bits ((right r mem).2 e ((right r mem).1 e bit)),
      fun holds => escaped ⟨r, mem, holds⟩⟩
  exact lrat_sound proof fun i early => all _ <| by
    rw [same (_, i) (List.mem_zipIdx_iff_getElem?.2 (List.getElem?_eq_getElem early))]
    exact List.getElem_mem early

end SampleComp
