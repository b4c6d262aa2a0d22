import SampleComp.Sends

/-! Any scheme can be tidied, so that even the predictors and labels that no sample needs are sensible. The encoding
may assume this, which leaves a SAT solver fewer cases. -/
namespace SampleComp

variable {n m : Nat} {C : Class n m} {kind : Kind} {size : Nat}

def Offered (C : Class n m) (x : Fin n) (y : Fin m) : Prop := ∃ c, C c ∧ c x = some y

/-- `h` is a sensible predictor for the kept examples `K`. -/
structure Sensible (C : Class n m) (kind : Kind) (K h : Labelling n m) : Prop where
  onKept : kind.labelled = true → Realizable C K → K ⊑ h
  concept : kind.proper = true → C h
  labels : kind.proper = false → ∀ x, ∃ w, h x = some w ∧ ∀ y, Offered C x y → Offered C x w

def Scheme.Tidy (σ : Scheme C kind size) : Prop := ∀ K, Sensible C kind K (σ.reconstruct K)

variable [NeZero m]

/-- Give `h` a label at each point, and one that a concept has there if there is any. -/
theorem exists_filled (C : Class n m) (h : Labelling n m) : ∃ filled : Labelling n m,
    (∀ S, Realizable C S → S ⊑ h → S ⊑ filled) ∧ ∀ x, ∃ w, filled x = some w ∧ ∀ y, Offered C x y → Offered C x w := by
  have each x : ∃ w, (∀ y, Offered C x y → h x = some y → w = y) ∧ ∀ y, Offered C x y → Offered C x w := by
    by_cases good : ∃ w, Offered C x w ∧ h x = some w
    · have ⟨w, offered, says⟩ := good
      exact ⟨w, fun y _ also => Option.some.inj (says.symm.trans also), fun _ _ => offered⟩
    · exact ⟨Classical.epsilon (Offered C x), fun y offered says => (good ⟨y, offered, says⟩).elim,
        fun y offered => Classical.epsilon_spec ⟨y, offered⟩⟩
  have ⟨label, spec⟩ := Classical.axiomOfChoice each
  exact ⟨fun x => some (label x),
    fun S ⟨c, hc, inside⟩ right x y hx => congrArg some ((spec x).1 y ⟨c, hc, inside x y hx⟩ (right x y hx)),
    fun x => ⟨_, rfl, (spec x).2⟩⟩

theorem Scheme.exists_sensible (σ : Scheme C kind size) (nonempty : ∃ c, C c) (M : Labelling n m) :
    ∃ h, Sensible C kind M h ∧ ∀ S, Realizable C S → shown kind (σ.compress S) = M → S ⊑ h := by
  have ⟨h, onKept, concept, serves⟩ : ∃ h, (kind.labelled = true → Realizable C M → M ⊑ h) ∧
      (kind.proper = true → C h) ∧ ∀ S, Realizable C S → shown kind (σ.compress S) = M → S ⊑ h := by
    by_cases sent : ∃ S, Realizable C S ∧ shown kind (σ.compress S) = M
    · obtain ⟨S, hS, rfl⟩ := sent
      refine ⟨σ.reconstruct (σ.compress S), fun labelled _ => ?_, fun proper => ?_, fun T hT same => ?_⟩
      · simpa [shown, labelled] using (σ.keeps_part S hS).trans (σ.is_right S hS)
      · simpa [proper] using σ.admissible S hS
      · rw [← σ.reconstruct_shown, ← same, σ.reconstruct_shown]
        exact σ.is_right T hT
    by_cases realizable : Realizable C M
    · have ⟨c, hc, inside⟩ := realizable
      exact ⟨c, fun _ _ => inside, fun _ => hc, fun S hS same => (sent ⟨S, hS, same⟩).elim⟩
    · have ⟨c, hc⟩ := nonempty
      exact ⟨c, fun _ yes => (realizable yes).elim, fun _ => hc, fun S hS same => (sent ⟨S, hS, same⟩).elim⟩
  by_cases proper : kind.proper = true
  · exact ⟨h, ⟨onKept, concept, by simp [proper]⟩, serves⟩
  · have ⟨filled, still, labels⟩ := exists_filled C h
    exact ⟨filled, ⟨fun labelled hM => still M hM (onKept labelled hM), fun yes => (proper yes).elim, fun _ => labels⟩,
      fun S hS same => still S hS (serves S hS same)⟩

theorem Scheme.exists_tidy (σ : Scheme C kind size) (nonempty : ∃ c, C c) : ∃ τ : Scheme C kind size, τ.Tidy := by
  have ⟨decode, spec⟩ := Classical.axiomOfChoice (σ.exists_sensible nonempty)
  refine ⟨{ σ with
    reconstruct := fun K => decode (shown kind K)
    is_right := fun S hS => (spec _).2 S hS rfl
    admissible := fun S _ => ?_
    unlabelled := fun no _ _ same => congrArg decode (shown_eq no same) }, fun K => ?_⟩
  · split
    next proper => exact (spec _).1.concept proper
    next improper =>
      intro x
      have ⟨_, says, _⟩ := (spec (shown kind (σ.compress S))).1.labels (by simpa using improper) x
      simp [says]
  · have sensible := (spec (shown kind K)).1
    exact ⟨fun labelled => by simpa [shown, labelled] using sensible.onKept labelled, sensible.concept, sensible.labels⟩

end SampleComp
