// Package material guesses how a cooked material looks.
//
// A cooked material is compiled shaders, and nothing in it says which texture is
// the base colour. An instance sets parameters of its parent, and the chain of
// parents ends at a base material. This package collects the textures along that
// chain, and gives each a role by its parameter's name, its own name or its format.
package material
