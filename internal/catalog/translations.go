package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/tree"
)

func foldCulture(code string) string { return strings.ReplaceAll(tree.Fold(code), "_", "-") }

// findTranslations puts the game's own files before the engine's.
func (c *Catalog) findTranslations() map[string][]tree.Stored {
	byCulture := map[string][]tree.Stored{}
	index := c.Install.Index
	for _, ofEngine := range []bool{false, true} {
		for position := range index.Len() {
			s := index.At(position)
			if !s.IsDir() && tree.HasSuffix(s.Name(), ".locres") && strings.HasPrefix(tree.Fold(s.Path()), "engine/") == ofEngine {
				culture := foldCulture(s.Parent().Name())
				byCulture[culture] = append(byCulture[culture], s)
			}
		}
	}
	return byCulture
}

// Translations falls back as the engine does: de-AT, then de. A bare language
// that the game has only for regions takes those.
func (c *Catalog) Translations(lang string) (files []asset.File) {
	var found []tree.Stored
	for code := foldCulture(lang); code != ""; code = code[:max(strings.LastIndexByte(code, '-'), 0)] {
		found = append(found, c.translations()[code]...)
	}
	if len(found) == 0 {
		for _, culture := range slices.Sorted(maps.Keys(c.translations())) {
			if strings.HasPrefix(culture, foldCulture(lang)+"-") {
				found = append(found, c.translations()[culture]...)
			}
		}
	}
	for _, s := range found {
		files = append(files, c.File(s))
	}
	return files
}

// checkLanguage warns where source text would otherwise pass for a translation.
func (c *Catalog) checkLanguage(lang string) {
	if lang == "" || len(c.Translations(lang)) > 0 {
		return
	}
	remedy := "the sources hold no .locres file; add the game's .pak files"
	if cultures := slices.Sorted(maps.Keys(c.translations())); len(cultures) > 0 {
		remedy = "choose from " + strings.Join(cultures, ", ")
	}
	c.options.Warn(fmt.Errorf("--lang %s: no such translation, so text stays as written; %s", lang, remedy))
}
