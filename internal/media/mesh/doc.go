// Package mesh reads cooked static and skeletal meshes with no mappings and no
// version. It reads counts and steps over arrays, which it hands out as streams.
// Values stay in Unreal's space: left-handed, Z up, in centimetres.
//
// A LOD is one level of detail, and 0 is the finest. It is inline if its buffers
// are in the export, streamed if they are bulk data, and cooked out if they are
// gone. A section is a run of a LOD's triangles that share a slot, and a slot is
// a named place for a material. A strip is two bytes that say what the cooker
// left out of the record which follows. A packed array is an item size, a count
// and the items. A layout is one way that an engine might have written a mesh;
// a trial reads the export by one layout, and fails unless all counts agree.
package mesh
