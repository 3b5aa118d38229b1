package mesh

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/uefs/uefs/internal/asset"
)

const oldestSkeletal asset.Release = 419

var errSkeleton = errors.New("its bones do not form a skeleton")

// headReleases are those that changed the fields before the LODs, newest first.
var headReleases = [...]asset.Release{506, 500, 422, 0}

func headReleaseOf(release asset.Release) asset.Release {
	return headReleases[slices.IndexFunc(headReleases[:], func(first asset.Release) bool { return release >= first })]
}

// headsToTry has one release for each form of those fields, the header's own first.
func (s *source) headsToTry() (releases []asset.Release) {
	for _, release := range slices.Concat(s.pkg.Releases, distinctReleases) {
		isAlike := func(other asset.Release) bool { return headReleaseOf(other) == headReleaseOf(release) }
		if !slices.ContainsFunc(releases, isAlike) {
			releases = append(releases, release)
		}
	}
	return releases
}

func (s *source) skeletalMesh() (*Mesh, error) {
	if slices.Max(s.pkg.Releases) < oldestSkeletal {
		return nil, errTooOld
	}
	r := s.pkg.ReadExport(s.export)
	heads := s.headsToTry()
	for start := range starts(s.pkg, r, maxSearch) {
		foundSkeleton := false
		for _, release := range heads {
			t := s.newTrial(r, start, layout{release: release})
			head := t.skeletalHead()
			if err := s.judge(t); err != nil {
				return nil, err
			}
			if !t.ok() {
				continue
			}
			foundSkeleton = true
			m, err := s.trySkeletalLODs(t, head)
			if m != nil || err != nil {
				return m, err
			}
		}
		if foundSkeleton {
			break
		}
	}
	switch {
	case asset.IsReadError(r.Err()):
		return nil, r.Err()
	case slices.Min(s.pkg.Releases) < oldestSkeletal && !errors.Is(s.failure, errIndex):
		return nil, fmt.Errorf("%w, or else %w", errTooOld, s.noLayoutFits())
	}
	return nil, s.noLayoutFits()
}

// skeletalHead reads the slots and the skeleton.
func (t *trial) skeletalHead() Mesh {
	flags := t.strip()
	t.skipBounds()
	var m Mesh
	for range t.records(slotSize, MaxSections) {
		if !t.ok() {
			break
		}
		m.Slots = append(m.Slots, t.slot(true))
	}
	m.Bones = t.bones()
	t.require(flags.hasGeometry(), errServer)
	t.require(t.Bool32(), errNotCooked)
	return m
}

func (t *trial) bones() []Bone {
	const namedNumberSize, leastPoseSize = 12, 40
	count := t.Count(2*namedNumberSize + leastPoseSize)
	t.require(count >= 1 && count <= MaxBones, errSkeleton)
	var bones []Bone
	for i := 0; i < count && t.ok(); i++ {
		bone := Bone{Name: t.FName(), Parent: int(t.I32())}
		t.require(bone.Parent < i && bone.Parent >= min(i-1, 0), errSkeleton)
		t.spend(1)
		bones = append(bones, bone)
	}
	t.require(t.number() == count, errSkeleton)
	for i := 0; i < count && t.ok(); i++ {
		t.poseNumbers(bones[i].Rotation[:])
		t.poseNumbers(bones[i].Translation[:])
		t.poseNumbers(bones[i].Scale[:])
	}
	t.require(t.array(namedNumberSize).Size() == int64(count)*namedNumberSize, errSkeleton)
	return bones
}

func (t *trial) poseNumbers(numbers []float64) {
	for i := range numbers {
		numbers[i] = t.real()
		t.require(math.Abs(numbers[i]) <= math.MaxFloat32, errSkeleton)
	}
}

// trySkeletalLODs goes on from a trial that has read the head. It returns nil if
// no layout fits.
func (s *source) trySkeletalLODs(head *trial, m Mesh) (*Mesh, error) {
	headEnd := head.Pos()
	for l := range layouts(s.pkg) {
		if l.release < oldestSkeletal || headReleaseOf(l.release) != headReleaseOf(head.release) {
			continue
		}
		t := s.newTrial(head.ExportReader, head.start, l)
		t.SetPos(headEnd)
		if t.hasMobileLOD {
			t.Skip(4)
		}
		m.LODs = t.records(2, maxLODs)
		lods := skeletalChoice{bones: len(m.Bones)}
		for lod := 0; lod < m.LODs && lods.geometry == nil && t.ok(); lod++ {
			lods.lod = lod
			t.skeletalLOD(&lods)
		}
		t.requireGeometry(&lods.choice)
		if t.ok() {
			lods.apply(&m)
			return &m, s.addMorphs(&m, t.start, lods)
		}
		if err := s.judge(t); err != nil {
			return nil, err
		}
	}
	return nil, nil
}
