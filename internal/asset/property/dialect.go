package property

import (
	"iter"
	"slices"

	"github.com/uefs/uefs/internal/asset"
)

// A dialect is the set of format changes that an engine release has.
type dialect uint64

const (
	tagStructGUID dialect = 1 << iota
	tagInsideArrays
	tagPropertyGUID
	tagContainerTypes
	tagCompleteTypes
	controlByte
	softPathIsName
	softPathIsTwoNames
	softPathIsIndex
	wideReals
	wideTextArguments
	numberSignOption
	invariantText
	curveTableMode
	fieldsInStruct
	fieldsWithoutFlags
	bareInstancedStruct
	wideEnumValues
	fieldsUnlinked
	fieldPathOwner
	alignedChannels
	channelVisibility
	quantizedVectorLists
	warpCounters
	warpCountersGone
	pinsAreNames
	pinsKeepExpressions
	pinsLoseExpressionNames
	linearMaterialColors
	naniteOverrideLists
	nestedBagContainers
	bagKeyTypes
	fontSubFaces
	nativeShadingInputs
	segmentIDs
	generatedFunctions
	variadicFunctions
	functionUsage
	shaderArrays
	sharedConditions
	stateTreeStorage
	// bent marks a dialect that no release has.
	bent
)

// unsure are the changes whose release is not known for certain. Each is also
// tried the other way round.
var unsure = [...]dialect{
	quantizedVectorLists, channelVisibility, fieldPathOwner, bareInstancedStruct, alignedChannels, fontSubFaces, nativeShadingInputs,
	segmentIDs, generatedFunctions, variadicFunctions, functionUsage, sharedConditions, stateTreeStorage,
}

// bends are the ways in which games depart from their release. The First Descendant
// has 32-bit vectors under a header of 5.2.
var bends = [...]dialect{bent | wideReals, bent | wideReals | softPathIsTwoNames}

// changes say when each arrived: with an object version, or else with a release.
var changes = [...]struct {
	change  dialect
	version int32
	release asset.Release
}{
	{change: tagStructGUID, version: 441},
	{change: tagInsideArrays, version: 500},
	{change: tagPropertyGUID, version: 503},
	{change: tagContainerTypes, version: 509},
	{change: softPathIsName, version: 514},
	{change: wideReals, version: 1004},
	{change: softPathIsTwoNames, version: 1007},
	{change: softPathIsIndex, version: 1008},
	{change: controlByte, version: 1011},
	{change: tagCompleteTypes, version: 1012},
	{change: quantizedVectorLists}, // real files have lists, but other readers know of plain vectors
	{change: wideEnumValues, release: 415},
	{change: fieldsUnlinked, release: 418},
	{change: numberSignOption, release: 419},
	{change: pinsAreNames, release: 419},
	{change: segmentIDs, release: 419},
	{change: fontSubFaces, release: 420},
	{change: curveTableMode, release: 422},
	{change: invariantText, release: 423},
	{change: fieldsInStruct, release: 425},
	{change: generatedFunctions, release: 425},
	{change: fieldPathOwner, release: 426},
	{change: alignedChannels, release: 426},
	{change: warpCounters, release: 427},
	{change: wideTextArguments, release: 500},
	{change: channelVisibility, release: 500},
	{change: pinsKeepExpressions, release: 501},
	{change: nativeShadingInputs, release: 501},
	{change: shaderArrays, release: 501},
	{change: sharedConditions, release: 502},
	{change: pinsLoseExpressionNames, release: 502},
	{change: bareInstancedStruct, release: 503},
	{change: naniteOverrideLists, release: 503},
	{change: nestedBagContainers, release: 503},
	{change: variadicFunctions, release: 503},
	{change: stateTreeStorage, release: 504},
	{change: warpCountersGone, release: 505},
	{change: linearMaterialColors, release: 506},
	{change: functionUsage, release: 506},
	{change: bagKeyTypes, release: 508},
	{change: fieldsWithoutFlags, release: 508},
}

// dialectsOf yields the dialects that a header allows, the likeliest first.
func dialectsOf(pkg *asset.Package) iter.Seq[dialect] {
	return func(yield func(dialect) bool) {
		for _, turned := range slices.Concat([]dialect{0}, unsure[:], bends[:]) {
			for _, release := range pkg.Releases {
				if !yield(dialectOf(pkg, release) ^ turned) {
					return
				}
			}
		}
	}
}

func dialectOf(pkg *asset.Package, release asset.Release) dialect {
	version := release.Version().Number
	if pkg.Stamp != nil {
		version = pkg.Version.Number
	}
	var has dialect
	for _, c := range changes {
		if version >= c.version && release >= c.release {
			has |= c.change
		}
	}
	if pkg.Cooked() {
		return has &^ softPathIsIndex
	}
	return has &^ fieldsWithoutFlags
}
