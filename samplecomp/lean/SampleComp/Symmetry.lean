import Lean.ToExpr
import SampleComp.Tidy

/-! An automorphism of the class turns each scheme into another. -/
namespace SampleComp

variable {n m : Nat} [NeZero m] {C : Class n m} {L : Listing} {kind : Kind} {size : Nat}

/-- Point `x` takes its label from the point `sources[x]`, and renames it by `renamings[x]`. -/
structure Move where
  sources : List Nat
  renamings : List (List Nat)
  deriving Lean.ToExpr

namespace Move

def source (f : Move) (x : Fin n) : Fin n := ⟨f.sources.getD x 0 % n, Nat.mod_lt _ x.pos⟩

def rename (f : Move) (x : Fin n) (y : Fin m) : Fin m := Fin.ofNat m ((f.renamings.getD x []).getD y 0)

def act (f : Move) (S : Labelling n m) : Labelling n m := fun x => (S (f.source x)).map (f.rename x)

def onMask (n m : Nat) [NeZero m] (f : Move) (mask : Nat) : Nat := bits (f.act (ofBits n m mask))

theorem act_within (f : Move) {S T : Labelling n m} (h : S ⊑ T) : f.act S ⊑ f.act T := by
  intro x y hx
  obtain ⟨w, hw, rfl⟩ := Option.map_eq_some_iff.1 hx
  simp [act, h _ _ hw]

theorem act_total (f : Move) {S : Labelling n m} (h : Total S) : Total (f.act S) :=
  fun x => by simpa [act] using h _

theorem act_points (f : Move) {S T : Labelling n m} (h : points S = points T) : points (f.act S) = points (f.act T) :=
  List.filter_congr fun x _ => by
    simp only [act, Option.isSome_map]
    rw [Bool.eq_iff_iff, ← mem_points, ← mem_points, h]

/-- `f` undoes `g`, and maps concepts to concepts. -/
def undoes (n m : Nat) [NeZero m] (L : Listing) (f g : Move) : Bool :=
  ((List.finRange n).all fun x => g.source (f.source x) == x &&
    (List.finRange m).all fun y => f.rename x (g.rename (f.source x) y) == y) &&
  match L with
  | .cube => true
  | .rows masks => masks.all fun concept => masks.contains (f.onMask n m concept)

variable {f g : Move}

theorem act_act (h : undoes n m L f g = true) (S : Labelling n m) : f.act (g.act S) = S := by
  simp only [undoes, Bool.and_eq_true, List.all_eq_true, beq_iff_eq, List.mem_finRange, true_imp_iff] at h
  funext x
  simp only [act, (h.1 x).1]
  cases S x <;> simp [(h.1 x).2]

theorem act_few (h : undoes n m L f g = true) (S : Labelling n m) :
    (points (f.act S)).length ≤ (points S).length := by
  simp only [undoes, Bool.and_eq_true, List.all_eq_true, beq_iff_eq, List.mem_finRange, true_imp_iff] at h
  rw [← List.length_map (f := g.source) (as := points S)]
  refine List.Nodup.length_le_of_subset ((List.nodup_finRange n).filter _) fun x mem => ?_
  exact List.mem_map.2 ⟨f.source x, by simpa [mem_points, act] using mem, (h.1 x).1⟩

theorem act_concept (listed : Lists L C) (h : undoes n m L f g = true) {c} (hc : C c) : C (f.act c) := by
  rw [listed.concepts] at hc ⊢
  cases L with
  | cube => exact isTotal_iff.2 (f.act_total (isTotal_iff.1 hc))
  | rows masks =>
    simp only [undoes, Bool.and_eq_true, List.all_eq_true] at h
    simpa [onMask, Listing.contains] using h.2 _ (List.contains_iff_mem.1 hc)

theorem within_act (fg : undoes n m L f g = true) (gf : undoes n m L g f = true) {S T : Labelling n m} :
    S ⊑ f.act T ↔ g.act S ⊑ T :=
  ⟨fun h => act_act gf T ▸ g.act_within h, fun h => act_act fg S ▸ f.act_within h⟩

end Move

open Move in
def Scheme.moved (σ : Scheme C kind size) (listed : Lists L C) {f g : Move} (fg : undoes n m L f g = true)
    (gf : undoes n m L g f = true) : Scheme C kind size :=
  have back S : Realizable C S → Realizable C (g.act S) :=
    fun ⟨_, hc, inside⟩ => ⟨_, act_concept listed gf hc, g.act_within inside⟩
  { compress := fun S => f.act (σ.compress (g.act S))
    reconstruct := fun K => f.act (σ.reconstruct (g.act K))
    keeps_part := fun S h => (within_act gf fg).1 (σ.keeps_part _ (back S h))
    keeps_few := fun S h => Nat.le_trans (act_few fg _) (σ.keeps_few _ (back S h))
    is_right := fun S h => by simpa only [act_act gf, within_act fg gf] using σ.is_right _ (back S h)
    admissible := fun S h => by
      have := σ.admissible _ (back S h)
      rw [act_act gf]
      split at this
      next proper => simpa [proper] using act_concept listed fg this
      next improper => simpa [improper] using f.act_total this
    unlabelled := fun no K K' same => congrArg f.act (σ.unlabelled no _ _ (g.act_points same))
    stable := fun yes S T h above below =>
      congrArg f.act (σ.stable yes _ _ (back S h) ((within_act gf fg).2 above) (g.act_within below)) }

open Move in
theorem Scheme.Tidy.moved {σ : Scheme C kind size} (tidy : σ.Tidy) (listed : Lists L C) {f g : Move}
    (fg : undoes n m L f g = true) (gf : undoes n m L g f = true) : (σ.moved listed fg gf).Tidy := by
  intro K
  have sensible := tidy (g.act K)
  refine ⟨fun labelled ⟨c, hc, inside⟩ => ?_, fun proper => act_concept listed fg (sensible.concept proper),
    fun improper x => ?_⟩
  · exact (within_act fg gf).2 (sensible.onKept labelled ⟨_, act_concept listed gf hc, g.act_within inside⟩)
  have ⟨w, says, offered⟩ := sensible.labels improper (f.source x)
  refine ⟨f.rename x w, congrArg (Option.map _) says, fun y ⟨c, hc, has⟩ => ?_⟩
  rw [← act_act fg c] at has
  have ⟨v, has, _⟩ := Option.map_eq_some_iff.1 has
  have ⟨d, hd, has⟩ := offered v ⟨_, act_concept listed gf hc, has⟩
  exact ⟨_, act_concept listed fg hd, congrArg (Option.map _) has⟩

/-- Among any objects, one has the least word of truth values: where another first differs, it has "false". -/
theorem exists_least (truth : α → β → Prop) (order : List β) : ∀ P : α → Prop, (∃ a, P a) →
    ∃ least, P least ∧ ∀ other, P other → ∀ i b, order[i]? = some b →
      (∀ c ∈ order.take i, (truth least c ↔ truth other c)) → truth least b → truth other b := by
  induction order with
  | nil => exact fun P ⟨a, h⟩ => ⟨a, h, by simp⟩
  | cons first order ih =>
    intro P some
    by_cases avoidable : ∃ a, P a ∧ ¬ truth a first
    · have ⟨least, ⟨h, no⟩, rest⟩ := ih _ avoidable
      refine ⟨least, h, fun other ho i b at_i agree => ?_⟩
      cases i with
      | zero => cases at_i; exact fun yes => (no yes).elim
      | succ i =>
        have ⟨head, tail⟩ := List.forall_mem_cons.1 agree
        exact rest other ⟨ho, mt head.2 no⟩ i b at_i tail
    · have ⟨least, h, rest⟩ := ih P some
      refine ⟨least, h, fun other ho i b at_i agree => ?_⟩
      cases i with
      | zero => cases at_i; exact fun _ => Classical.byContradiction fun no => avoidable ⟨other, ho, no⟩
      | succ i => exact rest other ho i b at_i (List.forall_mem_cons.1 agree).2

end SampleComp
