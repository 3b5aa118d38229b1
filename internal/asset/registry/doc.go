// Package registry reads AssetRegistry.bin, the cook's list of a game's assets,
// and the .locmeta that describes a set of translations. Neither needs mappings.
//
// An asset is an object that the editor's browser shows; a package may hold
// several. Its tags are strings that the cook copied out of it, and its bundles
// are named lists of the assets to load with it. From version 8 all tags lie in
// one store, in front of the assets.
//
// A node is a package, or a name that assets search for, with what it depends
// on. A package record has a cooked package's size and hashes. Shipped
// registries nearly always have neither.
//
// Parse checks the whole file but keeps little of it decoded: records are read
// again from the bytes as they are asked for.
package registry
