import SampleComp.Sends

/-! A scheme for a class gives one for some of its concepts on some of its points. The part keeps the numbers of the
points, and its concepts are undefined on the others. -/
namespace SampleComp

variable {n m : Nat} {C : Class n m} {L : Listing} {kind : Kind} {size : Nat}

def partClass (n m : Nat) (masks : List Nat) : Class n m := fun c => bits c ∈ masks

/-- In the cube, every predictor is a concept, so there is nothing to gain from properness. -/
def partKind (kind : Kind) : Listing → Kind
  | .cube => { kind with proper := false }
  | .rows _ => kind

/-- A proper scheme may predict any concept, so each must show up in the part. -/
def checkPart (n m : Nat) (L : Listing) (kind : Kind) (masks : List Nat) : Bool :=
  let window := unionOf id masks
  masks.all (isSample n m (L.offers n m)) &&
    (!(partKind kind L).proper || (L.offers n m).all fun concept => masks.contains (concept &&& window))

theorem lists_part {masks} (h : checkPart n m L kind masks = true) : Lists (.rows masks) (partClass n m masks) := by
  simp only [checkPart, isSample, isLabelling, Bool.and_eq_true, List.all_eq_true, Nat.beq_eq] at h
  refine ⟨fun _ => List.contains_iff_mem.symm, fun S => ⟨fun ⟨_, hc, hS⟩ => ⟨_, hc, bits_sub_bits.2 hS⟩, ?_⟩⟩
  intro ⟨a, mem, inside⟩
  have valid := (h.1 a mem).1
  exact ⟨ofBits n m a, by rwa [partClass, valid], bits_sub_bits.1 (by rwa [valid])⟩

theorem part_sound (listed : Lists L C) {masks} (h : checkPart n m L kind masks = true)
    (refuted : ¬ HasScheme (partClass n m masks) (partKind kind L) size) : ¬ HasScheme C kind size := by
  intro ⟨σ⟩
  simp only [checkPart, Bool.and_eq_true, List.all_eq_true] at h
  have wider S : Realizable (partClass n m masks) S → Realizable C S := fun ⟨c, mem, inside⟩ =>
    let ⟨_, realizable, same⟩ := listed.isSample (h.1 _ mem); (bits_inj same ▸ realizable).part inside
  have labelled : (partKind kind L).labelled = kind.labelled := by cases L <;> rfl
  have stable : (partKind kind L).stable = kind.stable := by cases L <;> rfl
  let cut (p : Labelling n m) := if (partKind kind L).proper then ofBits n m (bits p &&& unionOf id masks) else p
  have bits_cut (p : Labelling n m) : bits (ofBits n m (bits p &&& unionOf id masks)) = bits p &&& unionOf id masks :=
    bits_ofBits (S := p) fun i bit => by simp at bit; exact bit.1
  exact refuted ⟨{
    compress := σ.compress
    reconstruct := fun K => cut (σ.reconstruct K)
    keeps_part := fun S hS => σ.keeps_part S (wider S hS)
    keeps_few := fun S hS => σ.keeps_few S (wider S hS)
    is_right := fun S hS => by
      have right := σ.is_right S (wider S hS)
      have ⟨c, mem, inside⟩ := hS
      simp only [cut]
      split
      · rw [← bits_sub_bits, bits_cut]
        exact fun i bit => by
          simpa using ⟨bits_sub_bits.2 right i bit, testBit_unionOf.2 ⟨_, mem, bits_sub_bits.2 inside i bit⟩⟩
      · exact right
    admissible := fun S hS => by
      have := σ.admissible S (wider S hS)
      cases L with
      | cube => simpa [cut, partKind, listed.concepts, Listing.contains, isTotal_iff] using this
      | rows rows =>
        cases proper : kind.proper
        · simpa [cut, partKind, proper] using this
        · simp [cut, partKind, proper, partClass, bits_cut, listed.concepts, Listing.contains,
            Listing.offers] at this h ⊢
          exact h.2 _ this
    unlabelled := fun no K K' same => congrArg cut (σ.unlabelled (labelled ▸ no) K K' same)
    stable := fun yes S T hS => σ.stable (stable ▸ yes) S T (wider S hS) }⟩

end SampleComp
