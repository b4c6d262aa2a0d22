import SampleComp.Weights

/-! A lower end for stable schemes. Of clashing samples that agree off a point, at most one does not keep it. -/
namespace SampleComp

variable {n m : Nat} [NeZero m] {C : Class n m} {L : Listing} {kind : Kind} {size : Nat}

def without (m : Nat) (x : Fin n) (sample : Nat) : Nat :=
  bits fun z => if z = x then none else ofBits n m sample z

/-- At most this many of the samples do not keep `x`. -/
def spared (m : Nat) (samples : List Weighted) (x : Fin n) : Nat :=
  (samples.map fun a => without m x a.sample).eraseDups.length

def checkDensity (n m : Nat) [NeZero m] (L : Listing) (kind : Kind) (size : Nat) (samples : List Weighted) : Bool :=
  kind.stable && areSamples n m L kind samples && Nat.ble (best (choices n m samples) samples) 1 &&
    Nat.blt (((List.finRange n).map (spared m samples)).sum + size * total samples) (n * total samples)

omit [NeZero m] in
/-- Each sample leaves out all but `size` of the points. -/
theorem double_count (kept : Weighted → Labelling n m) (xs : List (Fin n)) {l : List Weighted}
    (few : ∀ a ∈ l, xs.countP (fun x => (kept a x).isSome) ≤ size) :
    xs.length * total l ≤ (xs.map fun x => weightOf (kept · x = none) l).sum + size * total l := by
  induction l with
  | nil => simp
  | cons a l ih =>
    have ⟨first, rest⟩ := List.forall_mem_cons.1 few
    have step (zs : List (Fin n)) :
        (zs.map fun x => weightOf (kept · x = none) (a :: l)).sum + zs.countP (fun x => (kept a x).isSome) * a.weight =
          (zs.map fun x => weightOf (kept · x = none) l).sum + zs.length * a.weight := by
      induction zs with
      | nil => simp
      | cons z zs ih =>
        rw [List.map_cons, List.sum_cons, weightOf]
        cases h : kept a z <;> simp [h, Nat.succ_mul] <;> omega
    have := step xs
    have := ih rest
    have := Nat.mul_le_mul_right a.weight first
    simp only [total_cons, Nat.mul_add]
    omega

theorem sum_le_sum {f g : α → Nat} (h : ∀ a, f a ≤ g a) : ∀ l : List α, (l.map f).sum ≤ (l.map g).sum
  | [] => Nat.le_refl _
  | a :: l => Nat.add_le_add (h a) (sum_le_sum h l)

theorem density_sound (listed : Lists L C) (samples) (h : checkDensity n m L kind size samples = true) :
    ¬ HasScheme C kind size := by
  intro ⟨σ⟩
  simp only [checkDensity, Bool.and_eq_true, Nat.blt_eq, Nat.ble_eq] at h
  obtain ⟨⟨⟨stable, valid⟩, clash⟩, dense⟩ := h
  have valid a mem := (listed.areSamples valid a mem).1
  have each x : weightOf (σ.keptOf ·.sample x = none) samples ≤ spared m samples x := by
    have := weightOf_cases (l := samples) (cases := (samples.map fun a => without m x a.sample).eraseDups)
      (fun rest a => a.sample ≼ bits (σ.predicts (σ.sends rest))) (fun _ => 1)
      fun _ _ => Nat.le_trans (le_best ..) clash
    rw [List.map_const', List.sum_replicate_nat, Nat.mul_one] at this
    refine Nat.le_trans (weightOf_mono fun a mem unkept => ?_) this
    refine ⟨_, List.mem_eraseDups.2 (List.mem_map.2 ⟨a, mem, rfl⟩), ?_⟩
    have same : σ.keptOf (without m x a.sample) = σ.keptOf a.sample := by
      refine σ.kept_stable stable (valid a mem) (bits_sub_bits.2 fun z y kept => ?_)
        (Sub.trans (bits_sub_bits.2 fun z y => by simp) (bits_ofBits_sub (n := n) (m := m) _))
      have : z ≠ x := fun same => by simp [same, unkept] at kept
      simpa [this] using σ.kept_within (valid a mem) z y kept
    simpa only [Scheme.sends, same] using σ.right (valid a mem)
  have := double_count (size := size) (σ.keptOf ·.sample) (List.finRange n) (l := samples) fun a mem => by
    simpa [List.countP_eq_length_filter, points] using σ.kept_few (valid a mem)
  have := sum_le_sum each (List.finRange n)
  simp only [List.length_finRange] at *
  omega

end SampleComp
