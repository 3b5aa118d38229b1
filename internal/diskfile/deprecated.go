package diskfile

// A Pool opens files as Open does.
type Pool struct{}

// NewPool returns a Pool. New code calls Open.
func NewPool() *Pool { return &Pool{} }

// Open calls the package's Open.
func (*Pool) Open(path string) (*File, error) { return Open(path) }
