// Package conflicts finds the paths at which mods override each other.
//
//   - A mod is a container that is not the game's own. Nothing in one says so; see FindMods.
//   - A copy is one container's file at a path. A legacy package's copy includes its .uexp.
//   - The winner is the container whose copy the tree shows, and a loser is a mod whose
//     copy has other bytes.
//   - A loser's base is the game's own copy that it overrides. A cell is lost if the
//     loser has changed it from the base, and the winner has another value.
package conflicts
