package asset

// Zen holds what only a zen header has.
type Zen struct{}
