package registry

import "strings"

// An assetRecord is one asset.
type assetRecord struct {
	// objectPath is empty in the versions that leave it to be worked out.
	objectPath               string
	packageName, outer, name string
	class                    class
	tags                     tagList
	bundles                  table
	chunks                   numbers
	packageFlags             uint32
}

func (r *reader) checkAssets() {
	const shortestAsset = 32
	r.assets = checkTable(r, shortestAsset, readAsset)
}

func readAsset(r *reader, a *assetRecord) {
	*a = assetRecord{}
	if r.Version < withoutObjectPaths {
		a.objectPath = r.name()
	}
	r.name() // the package's folder
	a.class = r.class((*reader).name)
	if r.Version < withoutGroups {
		r.name()
	}
	a.packageName = r.name()
	a.name = r.name()
	if r.Version >= withoutObjectPaths && !r.isFiltered {
		a.outer = r.name()
	}
	a.tags = r.tagList()
	if r.Version >= withTagStore {
		const shortestBundle = 8
		a.bundles = checkTable(r, shortestBundle, readBundle)
	}
	a.chunks = r.Array(4)
	a.packageFlags = r.U32()
}

func (a *assetRecord) path() string {
	switch {
	case a.objectPath != "":
		return a.objectPath
	case a.outer == "" || a.outer == none:
		return a.packageName + "." + a.name
	case strings.Contains(a.outer, ".") && !strings.Contains(a.outer, ":"):
		return a.outer + ":" + a.name // an object right inside an asset
	}
	return a.outer + "." + a.name
}

type bundle struct {
	name  string
	paths table
}

func readBundle(r *reader, b *bundle) {
	const shortestPath = 8
	b.name = r.name()
	b.paths = checkTable(r, shortestPath, readSoftPath)
}

// A softPath names an asset, or an object inside one.
type softPath struct{ packageName, name, inner string }

func readSoftPath(r *reader, p *softPath) {
	*p = softPath{packageName: r.name()}
	if r.Version >= withoutObjectPaths {
		p.name = r.name()
	}
	p.inner = r.text()
}

func (p *softPath) String() string { return join(join(p.packageName, ".", p.name), ":", p.inner) }
