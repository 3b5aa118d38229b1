package uefs_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"log"

	"github.com/uefs/uefs"
)

// This opens the sample game, lists its tables and reads one cell.
func Example() {
	game, err := uefs.Open([]string{"testdata/sample/Lantern"}, uefs.Options{
		KeyFiles: []string{"testdata/sample/keys.txt"},
		NoCache:  true,
	})
	if err != nil {
		log.Fatal(err)
	}
	defer game.Close()

	tables, err := fs.Glob(game, "Lantern/Content/Data/*.json")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tables)

	text, err := fs.ReadFile(game, "Lantern/Content/Data/Items.json")
	if err != nil {
		log.Fatal(err)
	}
	var items struct {
		RowStruct map[string]struct{ Cost struct{ Price int } }
	}
	if err := json.Unmarshal(text, &items); err != nil {
		log.Fatal(err)
	}
	fmt.Println(items.RowStruct["StormLantern"].Cost.Price)
	// Output:
	// [Lantern/Content/Data/Enemies.json Lantern/Content/Data/Items.json]
	// 160
}
