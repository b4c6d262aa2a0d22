import SampleComp.Definitions

/-! The definitions can be met and can fail. No checker takes part here. -/
namespace SampleComp

/-- One point with both labels. -/
def onePoint : Class 1 2 := fun c => Total c

theorem onePoint_has_no_scheme_of_size_zero (kind : Kind) : ¬ HasScheme onePoint kind 0 := by
  intro ⟨scheme⟩
  have predicts (y : Fin 2) : scheme.reconstruct (fun _ => none) 0 = some y := by
    have sample : Realizable onePoint fun _ => some y := ⟨fun _ => some y, nofun, fun _ _ h => h⟩
    have empty : scheme.compress (fun _ => some y) = fun _ => none := by
      funext x
      have few := scheme.keeps_few _ sample
      simp only [points, Nat.le_zero, List.length_eq_zero_iff, List.filter_eq_nil_iff] at few
      simpa using few x (List.mem_finRange x)
    exact empty ▸ scheme.is_right _ sample 0 y rfl
  exact absurd ((predicts 0).symm.trans (predicts 1)) (by decide)

/-- Keep the example if its label is 1, and predict 1 just if something was kept. -/
theorem onePoint_has_scheme_of_size_one (kind : Kind) : HasScheme onePoint kind 1 := ⟨{
  compress := fun S x => if S x = some 1 then some 1 else none
  reconstruct := fun K _ => if points K = [] then some 0 else some 1
  keeps_part := by
    intro S _ x y
    by_cases h : S x = some 1 <;> simp [h]
  keeps_few := fun _ _ => List.length_filter_le _ (List.finRange 1)
  is_right := by
    intro S _ x y h
    obtain rfl : x = 0 := Subsingleton.elim _ _
    obtain rfl | rfl : y = 0 ∨ y = 1 := by omega
    all_goals simp [points, h]
  admissible := by
    intro S _
    simp only [onePoint, ite_self]
    intro x
    split <;> simp
  unlabelled := fun _ K K' same => by rw [same]
  stable := by
    intro _ S T _ above below
    funext x
    have : T x = some 1 ↔ S x = some 1 := ⟨below x 1, fun h => above x 1 (if_pos h)⟩
    simp only [this] }⟩

end SampleComp
