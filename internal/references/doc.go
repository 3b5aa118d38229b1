// Package references finds which packages of a game use which, with no mappings.
//
//   - A hard reference is an import. A soft one is a path in an export's data.
//   - A package's users refer to it, and its dependencies are what it refers to.
//   - A package's lists are the ids of its hard and of its soft dependencies. They come
//     from its container's header where that suffices, and else from its record.
//   - A record is what reading one package has shown, as the index cache keeps it.
package references
