// Package asset reads Unreal packages: their headers here, and the values
// inside their exports in the packages below it.
package asset
