package diff

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/progress"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

// An entry is one path of a task, stored or generated. A side that lacks it has
// node 0.
type entry struct {
	path  string
	nodes [2]tree.Node
	// fresh is what would be generated in place of an extracted copy.
	fresh [2]tree.Node
	// same is whether its bytes are equal, once that is known.
	same *bool
}

func (e *entry) has(side Side) bool { return e.nodes[side] != 0 }
func (e *entry) inBoth() bool       { return e.has(Old) && e.has(New) }

// only returns the side of an entry that is not inBoth.
func (e *entry) only() Side {
	if e.has(Old) {
		return Old
	}
	return New
}

// A comparison carries out one task.
type comparison struct {
	*run
	*task
	progress progress.Writer
	// own are the asset's header and side files, or the single file, unless proven equal.
	own []*entry
	// document is its JSON or, failing that, its CSV.
	document *entry
	// generated are the other files that are made from it, in folders too.
	generated []*entry
	// isMedia is set for a texture, sound or mesh that both sides have.
	isMedia bool
}

func (r *run) compare(t *task) {
	c := comparison{run: r, task: t, progress: progress.Writer{Context: r.ctx, Meter: r.meter, Share: t.weight}}
	defer c.progress.Finish()
	if err := c.gather(); err != nil {
		c.giveUp(err)
		return
	}
	c.compareAll()
}

// gather finds the task's files on both sides. A copy in an extracted folder
// takes the place of what would be generated there.
func (c *comparison) gather() error {
	var json, csv entry
	byName, dir := map[string]*entry{}, c.dirs[c.head.dir].path
	place := func(side Side, name string, node tree.Node) {
		path := tree.Join(dir, name)
		key := c.keyOf(name)
		e := byName[key]
		switch ofAsset := isAsset(c.name(c.head)); {
		case e != nil:
		case strings.Contains(name, "/"):
			e = &entry{}
			byName[key] = e
			c.generated = append(c.generated, e)
		case ofAsset && tree.HasSuffix(name, views.JSONSuffix):
			e = &json
		case ofAsset && tree.HasSuffix(name, views.CSVSuffix):
			e = &csv
		case c.isSibling(name):
			e = &entry{}
			byName[key] = e
			c.generated = append(c.generated, e)
		default:
			e = &entry{}
			byName[key] = e
			c.own = append(c.own, e)
		}
		if !e.has(side) || c.games[side].Extracted == nil || isOwn(name) {
			e.path, e.nodes[side] = path, node
		} else if node.IsGenerated() {
			e.fresh[side] = node
		}
	}
	for _, side := range []Side{Old, New} {
		savedExports := false
		for _, p := range c.unproven {
			if p.has(side) {
				s := c.stored(p, side)
				name := s.Name()
				if p.dir != c.head.dir {
					name, savedExports = s.Parent().Name()+"/"+name, true
				}
				place(side, name, s.Entry().Node)
			}
		}
		generated, err := c.generatedOn(side)
		if err != nil {
			return err
		}
		for _, e := range generated {
			if !savedExports || !strings.Contains(e.Name, "/") {
				place(side, e.Name, e.Node)
			}
		}
	}
	for _, document := range []*entry{&csv, &json} {
		if document.path != "" && c.covers(document) && (c.document == nil || c.prefers(document)) {
			c.document = document
		}
	}
	uncovered := func(e *entry) bool { return !c.covers(e) }
	c.own, c.generated = slices.DeleteFunc(c.own, uncovered), slices.DeleteFunc(c.generated, uncovered)
	return nil
}

// keyOf is the same for X.png and X.uasset.png. A folder that has saved the first
// generates the second, since the short name is taken.
func (c *comparison) keyOf(name string) string {
	head := tree.Fold(c.name(c.head))
	if suffix, isLong := strings.CutPrefix(tree.Fold(name), head+"."); isLong {
		return strings.TrimSuffix(head, path.Ext(head)) + "." + suffix
	}
	return tree.Fold(name)
}

func isOwn(name string) bool { return isAsset(name) || tree.HasSuffix(name, layout.ExportsEnding) }

// isSibling tells a generated file from the task's head and its side files.
func (c *comparison) isSibling(name string) bool {
	_, _, isSideFile := layout.SplitSideFile(name)
	return !isSideFile && tree.CompareNames(name, c.name(c.head)) != 0
}

// prefers is true of JSON, unless the patterns ask for the CSV alone.
func (c *comparison) prefers(json *entry) bool {
	csvSelected := c.scope.selects(c.document.path)
	return c.scope.selects(json.path) || !csvSelected
}

// covers lets a folder's packages stand for all that is generated from them.
func (c *comparison) covers(e *entry) bool {
	return c.scope.covers(e.path) || c.isSibling(path.Base(e.path)) && c.scope.covers(c.name(c.head))
}

func (c *comparison) generatedOn(side Side) ([]tree.Entry, error) {
	if !c.head.has(side) {
		return nil, nil
	}
	files, err := generatedFiles(c.games[side].Tree, c.stored(c.head, side))
	return files, in(side, err)
}

func in(side Side, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("in %s, %w", side, err)
}

// giveUp reports an asset of which not even the header can be read.
func (c *comparison) giveUp(err error) {
	files := []pair{c.head}
	for _, p := range c.unproven {
		if p != c.head {
			files = append(files, p)
		}
	}
	inScope := slices.DeleteFunc(slices.Clone(files), func(p pair) bool { return !c.scope.covers(c.name(p)) || !c.scope.selects(c.path(p)) })
	if len(inScope) == 0 {
		inScope = files[:1]
	}
	for _, p := range inScope {
		c.add(File{Path: c.path(p), Status: NotCompared, Err: err})
	}
}
