package mesh

import (
	"errors"
	"fmt"
	"slices"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/media/props"
)

// The verdicts that end the trials, since another layout would do no better.
var (
	errUncooked  = errors.New("it is an editor asset, which has no render data; cook it first")
	errServer    = errors.New("it was cooked for a server, which leaves out the geometry; use the client's files")
	errQuantised = errors.New("its positions are quantised in a form of the game's own, which is not implemented")
	errTooOld    = errors.New("it is a skeletal mesh from before Unreal 4.19, whose layout is not implemented")
	errTooCostly = errors.New("it has too many records to be a mesh, so it is damaged")
)

// IsMesh reports whether an export is a StaticMesh or a SkeletalMesh.
func IsMesh(p *asset.Package, export int) bool {
	return staticMeshes.Has(p, export) || skeletalMeshes.Has(p, export)
}

var (
	staticMeshes   = asset.NewNativeClasses("/Script/Engine", "StaticMesh")
	skeletalMeshes = asset.NewNativeClasses("/Script/Engine", "SkeletalMesh")
	morphTargets   = asset.NewNativeClasses("/Script/Engine", "MorphTarget")
)

// Read finds the first LOD that has vertices in an export for which IsMesh holds.
// Mappings may be nil: they only add what lies in the properties.
func Read(job *asset.Job, p *asset.Package, export int, mappings props.Mappings) (*Mesh, error) {
	s := source{job: job, pkg: p, export: export, mappings: mappings}
	return s.read()
}

// Prove fails where Read would, and reads less: its mesh may lack slots and morph targets.
func Prove(job *asset.Job, p *asset.Package, export int) (*Mesh, error) {
	s := source{job: job, pkg: p, export: export, onlyProves: true}
	return s.read()
}

func (s *source) read() (*Mesh, error) {
	if !s.pkg.Cooked() {
		return nil, errUncooked
	}
	if err := s.pkg.CheckData(s.export); err != nil {
		return nil, err
	}
	if skeletalMeshes.Has(s.pkg, s.export) {
		return s.skeletalMesh()
	}
	return s.staticMesh()
}

// maxRecords bounds the small records that all the trials of one mesh may read.
const maxRecords = 4 << 20

// A source is what the trials of one mesh share.
type source struct {
	job        *asset.Job
	pkg        *asset.Package
	export     int
	mappings   props.Mappings
	onlyProves bool
	// spent counts the small records read.
	spent int

	// The rest is of the trials whose layouts the header allows. failure is that of
	// the one which got furthest, at failedAt, after reading progress bytes.
	failure            error
	failedAt, progress int64
	// reachedVertices means that a layout fits that far, so that a failure is damage.
	reachedVertices bool
}

// judge notes how a trial ended, and returns an error if no other should follow.
func (s *source) judge(t *trial) error {
	err := t.Err()
	isVerdict := func(verdict error) bool { return errors.Is(err, verdict) }
	if asset.IsReadError(err) || slices.ContainsFunc([]error{errServer, errQuantised, errTooCostly, asset.ErrMalformed}, isVerdict) {
		return err
	}
	if err != nil && t.isAllowed() && (s.failure == nil || t.Pos()-t.start > s.progress) {
		s.failure = err
		s.failedAt = t.Pos()
		s.progress = t.Pos() - t.start
	}
	return nil
}

func (s *source) noLayoutFits() error {
	const advice = "it fits no known layout, so it is damaged or the game has changed the engine"
	switch {
	case s.failure == nil:
		return errors.New(advice)
	case errors.Is(s.failure, asset.ErrNoSideFile):
		return fmt.Errorf("no LOD has vertices, as %w", s.failure)
	case errors.Is(s.failure, errIndex):
		return s.failure
	}
	return fmt.Errorf("%s (near byte %d of the export, %w)", advice, s.failedAt, s.failure)
}
