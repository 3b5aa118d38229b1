package loader

import "github.com/uefs/uefs/lin/internal/wire"

const (
	boxSize    = 25
	sphereSize = 16
)

func (l *loader) texture(*object) {
	for range l.count() { // mips
		end := l.count32()
		l.array(1)
		l.seek(end)
		l.skip(4 + 4 + 2) // width, height, their logarithms
	}
}

func (l *loader) palette(*object) { l.array(4) }

func (l *loader) font(*object) {
	for range l.count() { // pages
		l.ref()
		l.array(16)
	}
	l.skip(4)  // characters in a page
	l.array(4) // remapping
	l.skip(4)
}

// sound holds no audio, but may read a whole lip-sync file into the stream.
func (l *loader) sound(*object) {
	l.skip(4) // identifier
	hasLipSync := l.u32() != 0
	path, wide := l.str()
	if !hasLipSync || len(path) > 2*wire.MaxText {
		return
	}
	if file := l.Table.Ending(wire.Text(path, wide)); file != nil {
		address := l.Address()
		l.pass(int(min(file.Length, 1<<30)))
		// A sound of another size is about to fail, and these bytes are not its file.
		if l.position() == l.end {
			l.AddSideFile(file, address)
		}
	}
}

func (l *loader) primitive(*object) { l.skip(boxSize + sphereSize) }

func (l *loader) staticMesh(o *object) {
	l.primitive(o)
	licensee := l.linker.Licensee
	if licensee >= 16 {
		for _, size := range []int{32, 2, 2} { // vertices, two index buffers
			l.array(size)
			l.skip(4) // revision
		}
	}
	for range l.count() { // sections
		l.skip(18)
		l.ref()
	}
	l.skip(boxSize)
	if licensee >= 14 {
		l.collision()
	}
	l.seek(l.count32()) // the editor's triangles, which the game never reads
	const prototypeTail = 4
	if version := int32(l.u32()); version >= 8 || l.end-l.position() == prototypeTail {
		l.skip(4)
	}
}

func (l *loader) collision() {
	for range l.count() { // nodes
		if triangles := l.count(); triangles == 0 {
			l.skip(8)
		} else {
			l.skipItems(triangles, 2)
			l.skip(boxSize)
		}
	}
	l.array(12)
	l.refs()
}

func (l *loader) staticMeshInstance(*object) {
	l.array(4) // colours
	l.skip(4)
}

func (l *loader) lodMesh(o *object) {
	l.primitive(o)
	l.skip(8)                   // version, vertex count
	l.arrays(4, 38)             // vertices, triangles
	l.refs()                    // textures
	l.skip(36)                  // scale, origin, rotation
	l.arrays(2, 2, 8, 2, 10, 8) // unnamed, face levels, faces, collapse list, wedges, materials
	l.skip(24)                  // detail settings
}

func (l *loader) skeletalMesh(o *object) {
	l.lodMesh(o)
	l.array(12)           // points
	for range l.count() { // bones
		l.skipName()
		l.skip(56)
	}
	l.ref()               // default animation
	l.skip(4)             // depth
	for range l.count() { // weight indices
		l.array(2)
		l.skip(4)
	}
	l.array(4) // influences
	l.names()  // attachments: aliases, bones, frames
	l.names()
	l.array(48)
	l.arrays(16, 20, 16, 18, 18, 2)
	poses, bones := l.count32(), l.count32()
	l.strs()
	l.str()
	l.skipItems(int(min(int64(poses)*int64(bones), 1<<30)), 28)
}

func (l *loader) meshAnimation(*object) {
	l.skip(4)             // version
	for range l.count() { // bones
		l.skipName()
		l.skip(8)
	}
	for range l.count() { // moves
		l.skip(24)
		l.array(4)
		for range l.count() + 1 { // tracks, and the root's
			l.arrays(8, 12, 2)
		}
	}
	for range l.count() { // sequences
		l.skipName()
		l.names()
		l.skip(8)
		for range l.count() { // notifications
			l.skip(4)
			l.compacts(2)
		}
		l.skip(5)
	}
}

func (l *loader) softBody(o *object) {
	l.primitive(o)
	l.skip(8)
	l.ref()
	version := int32(l.u32())
	const prototype = 9
	if version == prototype {
		version = 11 // it has every part
	}
	l.arrays(72, 12, 16)
	for range l.count() {
		l.ref()
		l.skip(12)
	}
	l.skip(60)
	// Each version from 3 on added a part. That of 5 is two arrays.
	for i, size := range [...]int{8, 4, 0, boxSize, 4, 8, 4, 24, 8} {
		switch {
		case int(version) < 3+i:
			return
		case size == 0:
			l.arrays(boxSize, sphereSize)
		default:
			l.skip(size)
		}
	}
}
