// Package nanite decodes the full detail of a Nanite mesh, from Unreal 5.4 on.
//
// A cluster is up to 128 triangles with their vertices, and a page is a run of
// clusters. The pages hold the mesh at every level of detail, and only the leaf
// clusters, those at full detail, are shown. A cluster stores some of its vertices
// and copies the others, from its own page or from one that the page depends on,
// so the coarser clusters must be decoded too.
//
// Open surveys the clusters' headers, which give every count. A read then decodes
// only the pages that it needs.
package nanite
