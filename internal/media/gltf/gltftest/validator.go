package gltftest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
)

// script prints, for each file, a list of its errors.
const script = `
const fs = require("fs"), validator = require(process.argv[1]);
(async () => {
	const all = [];
	for (const file of process.argv.slice(2)) {
		const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)));
		all.push(report.issues.messages.filter(m => m.severity === 0).slice(0, 5).map(m => m.pointer + ": " + m.message));
	}
	console.log(JSON.stringify(all));
})();`

// validatorFolder is where "npm install --global gltf-validator" puts it, or "".
var validatorFolder = sync.OnceValue(func() string {
	root, err := exec.Command("npm", "root", "--global").Output()
	folder := filepath.Join(strings.TrimSpace(string(root)), "gltf-validator")
	if _, absent := os.Stat(folder); err != nil || absent != nil {
		return ""
	}
	return folder
})

// Errors returns those that Khronos's validator finds in each of the files. It skips
// the test if the validator is not installed.
func Errors(t testing.TB, files map[string][]byte) map[string][]string {
	t.Helper()
	if validatorFolder() == "" {
		fixture.Skip(t, "Khronos's validator is absent: npm install --global gltf-validator")
	}
	node := exec.Command("node", "-e", script, validatorFolder())
	node.Dir = t.TempDir()
	node.Stderr = os.Stderr
	var names []string
	for name, file := range files {
		number := strconv.Itoa(len(names))
		if err := os.WriteFile(filepath.Join(node.Dir, number), file, 0o600); err != nil {
			t.Fatal(err)
		}
		names = append(names, name)
		node.Args = append(node.Args, number)
	}
	output, err := node.Output()
	var reports [][]string
	if err != nil || json.Unmarshal(output, &reports) != nil || len(reports) != len(names) {
		t.Fatalf("the validator failed: %v: %s", err, output)
	}
	found := map[string][]string{}
	for i, report := range reports {
		if len(report) > 0 {
			found[names[i]] = report
		}
	}
	return found
}

// Validate fails the test if there are no files, or Errors finds any.
func Validate(t testing.TB, files map[string][]byte) {
	t.Helper()
	if len(files) == 0 {
		t.Fatal("there is nothing to validate")
	}
	for name, report := range Errors(t, files) {
		t.Errorf("%s is not valid glTF:\n%s", name, strings.Join(report, "\n"))
	}
}
