import SampleComp.Masks

/-! What any scheme does, said of masks. Every lower end starts from these facts. -/
namespace SampleComp

variable {n m : Nat} {C : Class n m} {kind : Kind} {size : Nat}

theorem HasScheme.mono {larger} (h : HasScheme C kind size)
    (le : ∀ K : Labelling n m, (points K).length ≤ size → (points K).length ≤ larger) : HasScheme C kind larger :=
  let ⟨σ⟩ := h; ⟨{ σ with keeps_few := fun S hS => le _ (σ.keeps_few S hS) }⟩

theorem needsAtLeast_of_refuted (h : ¬ HasScheme C kind size) : NeedsAtLeast C kind (size + 1) :=
  fun _ scheme => Nat.lt_of_not_le fun le => h (scheme.mono fun _ few => Nat.le_trans few le)

theorem impossible_of_refuted (h : ¬ HasScheme C kind n) : ∀ k, ¬ HasScheme C kind k :=
  fun _ scheme => h (scheme.mono fun _ _ => Nat.le_trans (List.length_filter_le _ _) (by simp))

theorem IsSample.part {s t} (h : IsSample C s) (inside : t ≼ s) : IsSample C t := by
  obtain ⟨S, realizable, rfl⟩ := h
  exact ⟨_, realizable.part (ofBits_within inside), bits_ofBits inside⟩

theorem shown_within [NeZero m] {K S : Labelling n m} (h : K ⊑ S) : shown kind K ⊑ shown kind S := by
  intro x y
  cases labelled : kind.labelled <;> cases hx : K x <;> simp [shown, labelled, hx]
  all_goals simp [h x _ hx]

namespace Scheme

variable (σ : Scheme C kind size) {s t : Nat}

def keptOf (sample : Nat) : Labelling n m := σ.compress (ofBits n m sample)

def predicts (message : Nat) : Labelling n m := σ.reconstruct (ofBits n m message)

theorem kept_sub (h : IsSample C s) : bits (σ.keptOf s) ≼ s := by
  obtain ⟨S, realizable, rfl⟩ := h
  simpa [keptOf, bits_sub_bits] using σ.keeps_part S realizable

theorem kept_within (h : IsSample C s) : σ.keptOf s ⊑ ofBits n m s := by
  obtain ⟨S, realizable, rfl⟩ := h
  simpa [keptOf] using σ.keeps_part S realizable

theorem kept_few (h : IsSample C s) : (points (σ.keptOf s)).length ≤ size := by
  obtain ⟨S, realizable, rfl⟩ := h
  simpa [keptOf] using σ.keeps_few S realizable

theorem kept_stable (stable : kind.stable = true) (h : IsSample C s) (above : bits (σ.keptOf s) ≼ t)
    (below : t ≼ s) : σ.keptOf t = σ.keptOf s := by
  obtain ⟨S, realizable, rfl⟩ := h
  rw [← bits_ofBits below, bits_sub_bits] at above
  simp only [keptOf, ofBits_bits] at above ⊢
  exact σ.stable stable S _ realizable above (ofBits_within below)

variable [NeZero m]

def sends (sample : Nat) : Nat := bits (shown kind (σ.keptOf sample))

theorem reconstruct_shown (K : Labelling n m) : σ.reconstruct (shown kind K) = σ.reconstruct K := by
  cases labelled : kind.labelled
  · exact σ.unlabelled labelled _ _ (points_shown ..)
  · simp [shown, labelled]

theorem predicts_sends : σ.predicts (σ.sends s) = σ.reconstruct (σ.keptOf s) := by
  rw [predicts, sends, ofBits_bits, reconstruct_shown]

theorem right (h : IsSample C s) : s ≼ bits (σ.predicts (σ.sends s)) := by
  obtain ⟨S, realizable, rfl⟩ := h
  simpa [predicts_sends, keptOf, bits_sub_bits] using σ.is_right S realizable

theorem predicts_row {masks} (listed : Lists (.rows masks) C) (proper : kind.proper = true) (h : IsSample C s) :
    bits (σ.predicts (σ.sends s)) ∈ masks := by
  obtain ⟨S, realizable, rfl⟩ := h
  simpa [predicts_sends, keptOf, proper, listed.concepts, Listing.contains] using σ.admissible S realizable

end Scheme

end SampleComp
