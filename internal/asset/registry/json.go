package registry

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
)

// Records share their names and tags, so a small file could unfold without end.
// Past a free allowance, its JSON must be in proportion.
const (
	freeOutput      = 64 << 20
	maxOutputGrowth = 64
	maxOutput       = 1 << 30
)

// A jsonWriter writes one registry. Its reader looks up tags and nodes.
type jsonWriter struct {
	*writer
	r *reader
}

// WriteJSON writes the registry in pieces of bounded size. It fails with the
// error of to, or if the JSON would pass its limit.
func (registry *Registry) WriteJSON(to io.Writer) error {
	limit := min(freeOutput+maxOutputGrowth*int64(len(registry.data)), maxOutput)
	w := jsonWriter{&writer{to: to, limit: limit}, registry.readerAt(0)}
	w.Open('{')
	if registry.Warning != nil {
		w.stringMember("$warning", registry.Warning.Error())
	}
	w.intMember("version", int64(registry.Version))
	writeArray(w.writer, "assets", records(registry, registry.assets, readAsset), w.asset)
	writeArray(w.writer, "dependencies", slices.Values(registry.nodes), w.node)
	writeArray(w.writer, "packages", records(registry, registry.packages, readPackage), w.packageRecord)
	return w.end()
}

func (w jsonWriter) asset(a *assetRecord) {
	w.Open('{')
	w.stringMember("path", a.path())
	w.stringMember("package", a.packageName)
	w.stringMember("class", a.class.String())
	writeObject(w.writer, "tags", w.r.tags(a.tags), w.tag)
	if a.bundles.count > 0 {
		writeObject(w.writer, "bundles", records(w.r.Registry, a.bundles, readBundle), w.bundle)
	}
	writeArray(w.writer, "chunks", a.chunks.all(), func(chunk int32) { w.Int(int64(chunk)) })
	w.intMember("packageFlags", int64(a.packageFlags))
	w.Close('}')
}

func (w jsonWriter) tag(t tag) {
	w.key(t.key)
	// The editor's search index of a Blueprint is large, and is not text.
	if t.key == "FiBData" || t.key == "FiB" {
		w.Raw("null")
		return
	}
	w.string(w.r.valueOf(t))
}

func (w jsonWriter) bundle(b *bundle) {
	writeArray(w.writer, b.name, records(w.r.Registry, b.paths, readSoftPath), func(p *softPath) { w.string(p.String()) })
}

func (w jsonWriter) node(at int32) {
	w.r.SetPos(int(at))
	n := w.r.node()
	w.Open('{')
	w.stringMember("id", n.id.String())
	writeArray(w.writer, "packages", w.r.dependenciesOf(&n), w.dependency)
	w.nodeList("searchableNames", n.searchableNames)
	w.nodeList("manages", n.managed)
	w.Close('}')
}

func (w jsonWriter) dependency(d Dependency) {
	w.Open('{')
	w.stringMember("path", d.To)
	if d.Kind != "" {
		w.stringMember("kind", string(d.Kind))
	}
	if w.r.Version >= withDependencyFlags {
		w.intMember("flags", int64(d.Flags))
	}
	w.Close('}')
}

func (w jsonWriter) nodeList(name string, list numbers) {
	writeArray(w.writer, name, list.all(), func(number int32) { w.string(w.r.nameOfNode(number)) })
}

func (w jsonWriter) packageRecord(p *packageRecord) {
	version := w.r.Version
	w.Open('{')
	w.stringMember("package", p.name)
	w.intMember("size", p.size)
	if p.guid != nil {
		w.stringMember("guid", guidText(p.guid))
	} else {
		w.stringMember("hash", hex.EncodeToString(p.hash))
	}
	if p.md5 != nil {
		w.stringMember("md5", hex.EncodeToString(p.md5))
	}
	if version >= withChunkHashes {
		writeObject(w.writer, "chunkHashes", slices.Chunk(p.chunkHashes, chunkIDSize+hashSize), func(item []byte) {
			w.stringMember(hex.EncodeToString(item[:chunkIDSize]), hex.EncodeToString(item[chunkIDSize:]))
		})
	}
	if version >= withPackageVersions {
		w.packageVersions(p)
	}
	if version >= withImportedClasses {
		writeArray(w.writer, "importedClasses", records(w.r.Registry, p.importedClasses, readName), func(name *string) { w.string(*name) })
	}
	if version >= withExtensions {
		w.stringMember("extension", p.extension)
	}
	w.Close('}')
}

func (w jsonWriter) packageVersions(p *packageRecord) {
	w.intMember("ue4Version", int64(p.ue4Version))
	if w.r.Version >= withUE5Version {
		w.intMember("ue5Version", int64(p.ue5Version))
	}
	w.intMember("licenseeVersion", int64(p.licenseeVersion))
	w.intMember("flags", int64(p.flags))
	writeObject(w.writer, "customVersions", slices.Chunk(p.customVersions, guidSize+4), func(item []byte) {
		w.intMember(guidText(item), int64(int32(binary.LittleEndian.Uint32(item[guidSize:]))))
	})
}

func guidText(stored []byte) string {
	word := binary.LittleEndian.Uint32
	return fmt.Sprintf("%08X%08X%08X%08X", word(stored), word(stored[4:]), word(stored[8:]), word(stored[12:]))
}
