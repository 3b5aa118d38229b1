package install

import "github.com/uefs/uefs/lin"

// A Description is one container in `uefs info` and status.json.
type Description struct {
	Name       string   `json:"name"`
	Format     string   `json:"format"`
	Version    int      `json:"version"`
	Files      int      `json:"files"`
	Chunks     int      `json:"chunks"`
	Partitions int      `json:"partitions"`
	Size       int64    `json:"size"`
	StoredSize int64    `json:"stored_size"`
	Methods    []string `json:"methods"`
	MountPoint string   `json:"mount_point"`
	Encrypted  bool     `json:"encrypted"`
	Signed     bool     `json:"signed"`
	KeyGUID    string   `json:"key_guid"`
	NeedsKey   bool     `json:"needs_key"`
	Open       bool     `json:"open"`
	Error      string   `json:"error,omitempty"`
	// Coverage is set for a .lin.
	Coverage *lin.Coverage `json:"coverage,omitempty"`
}

// Describe returns every container, open or not, in ascending precedence.
func (x *Install) Describe() []Description {
	described := make([]Description, len(x.Containers))
	for i, c := range x.Containers {
		info := c.Info
		described[i] = Description{
			Name: c.Name, Format: info.Format, Version: info.Version,
			Files: info.Files, Chunks: info.Chunks, Partitions: info.Partitions,
			Size: info.Size, StoredSize: info.StoredSize, Methods: append([]string{}, info.Methods...),
			MountPoint: info.MountPoint, Encrypted: info.Encrypted, Signed: info.Signed, KeyGUID: info.KeyGUID,
			NeedsKey: info.NeedsKey || lacksKey(c.Err),
			Open:     c.Err == nil,
			Coverage: c.coverage(),
		}
		if c.Err != nil {
			described[i].Error = c.Err.Error()
		}
	}
	return described
}
