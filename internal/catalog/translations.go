package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"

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
	for _, code := range fallbacks(foldCulture(lang)) {
		found = append(found, c.translations()[code]...)
	}
	if len(found) == 0 {
		for _, culture := range slices.Sorted(maps.Keys(c.translations())) {
			if strings.HasPrefix(culture, foldCulture(lang)+"-") || slices.Contains(fallbacks(culture), foldCulture(lang)) {
				found = append(found, c.translations()[culture]...)
			}
		}
	}
	for _, s := range found {
		files = append(files, c.File(s))
	}
	return files
}

// fallbacks returns a folded culture and those that stand in for it, nearest first.
// A region implies a script, so zh-cn has zh-hans, and a wider region, so es-mx has es-419.
func fallbacks(culture string) (codes []string) {
	add := func(code string) {
		code = foldCulture(code)
		if !slices.Contains(codes, code) {
			codes = append(codes, code)
		}
	}
	add(culture)
	if tag, err := language.Raw.Parse(culture); err == nil && strings.Contains(culture, "-") {
		base, _ := tag.Base()
		script, _ := tag.Script()
		if region, confidence := tag.Region(); confidence == language.Exact {
			add(fmt.Sprint(base, "-", script, "-", region))
			add(fmt.Sprint(base, "-", region))
		}
		add(fmt.Sprint(base, "-", script))
		for parent := tag.Parent(); !parent.IsRoot(); parent = parent.Parent() {
			add(parent.String())
		}
	}
	for at := strings.LastIndexByte(culture, '-'); at > 0; at = strings.LastIndexByte(culture[:at], '-') {
		add(culture[:at])
	}
	return codes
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
