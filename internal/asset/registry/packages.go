package registry

const (
	guidSize    = 16
	hashSize    = 20
	md5Size     = 16
	chunkIDSize = 12
)

// A packageRecord describes one package as the cook left it.
type packageRecord struct {
	name string
	size int64
	// A package has a GUID or, in later versions, a hash.
	guid, hash, md5 []byte
	// chunkHashes are chunk ids, each with a hash.
	chunkHashes []byte

	ue4Version, ue5Version, licenseeVersion int32
	flags                                   uint32
	// customVersions are GUIDs, each with a number.
	customVersions  []byte
	importedClasses table
	extension       string
}

func (r *reader) checkPackages() {
	const shortestPackage = 28
	r.packages = checkTable(r, shortestPackage, readPackage)
}

func readPackage(r *reader, p *packageRecord) {
	*p = packageRecord{name: r.name(), size: r.I64()}
	if r.Version < withLongPackageHashes {
		p.guid = r.Bytes(guidSize)
	} else {
		p.hash = r.Bytes(hashSize)
	}
	if r.Version >= withMD5 && r.Bool32() {
		p.md5 = r.Bytes(md5Size)
	}
	if r.Version >= withChunkHashes {
		p.chunkHashes = r.Array(chunkIDSize + hashSize)
	}
	if r.Version >= withPackageVersions {
		p.ue4Version = r.I32()
		if r.Version >= withUE5Version {
			p.ue5Version = r.I32()
		}
		p.licenseeVersion = r.I32()
		p.flags = r.U32()
		p.customVersions = r.Array(guidSize + 4)
	}
	if r.Version >= withImportedClasses {
		p.importedClasses = checkTable(r, 4, readName)
	}
	if r.Version >= withExtensions {
		p.extension = r.text()
	}
}

func readName(r *reader, name *string) { *name = r.name() }
