//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"golang.org/x/tools/go/packages"

	"github.com/uefs/uefs/cmd/uefs/internal/cli"
)

var promise = flag.Bool("promise", false, "add what is new to testdata/promised")

func TestPromises(t *testing.T) {
	t.Parallel()
	for name, offered := range map[string]func(*testing.T) []string{"api": exportedAPI, "flags": commandsAndFlags, "json": jsonShapes} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join("../../testdata/promised", name+".txt")
			promised := strings.FieldsFunc(readFile(t, path), func(c rune) bool { return c == '\n' })
			now := slices.Compact(slices.Sorted(slices.Values(offered(t))))
			for _, line := range promised {
				if !slices.Contains(now, line) {
					t.Errorf("a promise is broken: %s", line)
				}
			}
			added := slices.DeleteFunc(now, func(line string) bool { return slices.Contains(promised, line) })
			if *promise {
				writeFile(t, path, strings.Join(slices.Sorted(slices.Values(append(promised, added...))), "\n")+"\n")
			} else if len(added) > 0 {
				t.Errorf("these would be promised for good; if that is meant, run this test with -promise:\n%s", strings.Join(added, "\n"))
			}
		})
	}
}

func commandsAndFlags(*testing.T) (lines []string) {
	for _, command := range cli.Commands().Commands() {
		if command.Hidden {
			continue
		}
		lines = append(lines, command.Use)
		command.Flags().VisitAll(func(f *pflag.Flag) {
			lines = append(lines, fmt.Sprintf("%s --%s default=%q", command.Name(), f.Name, f.DefValue))
			if f.Shorthand != "" {
				lines = append(lines, fmt.Sprintf("%s -%s is --%s", command.Name(), f.Shorthand, f.Name))
			}
		})
	}
	return lines
}

func exportedAPI(t *testing.T) (lines []string) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, "github.com/uefs/uefs/...")
	must(t, err)
	for _, p := range loaded {
		if len(p.Errors) > 0 {
			t.Fatal(p.Errors)
		}
		if p.Name == "main" || strings.Contains(p.PkgPath, "/internal/") {
			continue
		}
		for _, name := range p.Types.Scope().Names() {
			lines = append(lines, describeObject(p.Name+"."+name, p.Types.Scope().Lookup(name))...)
		}
	}
	return lines
}

func describeObject(name string, object types.Object) (lines []string) {
	if !object.Exported() {
		return nil
	}
	if constant, ok := object.(*types.Const); ok {
		return []string{fmt.Sprintf("%s %s = %s", name, describeType(object.Type()), constant.Val())}
	}
	if _, ok := object.(*types.TypeName); !ok {
		return []string{name + " " + describeType(object.Type())}
	}
	receiver := types.Type(types.NewPointer(object.Type()))
	switch underlying := object.Type().Underlying().(type) {
	case *types.Struct:
		lines = append(lines, name+" struct")
		for field := range underlying.Fields() {
			lines = append(lines, describeObject(name+"."+field.Name(), field)...)
		}
	case *types.Interface:
		// A further method would break those who implement it.
		lines, receiver = append(lines, fmt.Sprintf("%s interface of %d methods", name, underlying.NumMethods())), object.Type()
	default:
		lines = append(lines, name+" "+describeType(underlying))
	}
	for method := range types.NewMethodSet(receiver).Methods() {
		lines = append(lines, describeObject(name+"."+method.Obj().Name(), method.Obj())...)
	}
	return lines
}

// describeType leaves out the names of parameters, which may change.
func describeType(t types.Type) string {
	signature, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, (*types.Package).Name)
	}
	list := func(tuple *types.Tuple) string {
		var each []string
		for variable := range tuple.Variables() {
			each = append(each, describeType(variable.Type()))
		}
		return strings.Join(each, ", ")
	}
	variadic := map[bool]string{true: "..."}[signature.Variadic()]
	return fmt.Sprintf("func(%s%s) (%s)", list(signature.Params()), variadic, list(signature.Results()))
}

// rowName matches the name of a row or a text of the sample, which is no promise.
var rowName = regexp.MustCompile(`^(Items\.json \.RowStruct|Items\.json fmodel \[\]\.Rows|Strings\.json \.\$strings|Game\.json \.\w+)\.\w+`)

// jsonShapes runs on the samples. The shapes of a table's values are pinned,
// value by value, in package convert.
func jsonShapes(t *testing.T) (lines []string) {
	u := newUser(t)
	samples, err := filepath.Abs("../../testdata")
	must(t, err)
	must(t, os.CopyFS(u.path("Paks"), os.DirFS(samples+"/sample/Lantern/Lantern/Content/Paks")))
	keys, asJSON := "--keys="+samples+"/sample/keys.txt", "--format=json"
	add := func(name, document string) {
		for _, line := range shapesOf(t, name+" ", json.RawMessage(document)) {
			lines = append(lines, rowName.ReplaceAllString(line, "$1.*"))
		}
	}
	add("ls", u.uefs("ls", asJSON, keys, "Paks").exits(0).stdout)
	add("info", u.uefs("info", asJSON, keys, "Paks").exits(0).stdout)
	add("info", u.uefs("info", asJSON, "Paks").exits(0).stdout)
	add("info", u.uefs("info", asJSON, samples+"/lin/menu.lin").exits(0).stdout)
	add("verify", u.uefs("verify", asJSON, "Paks").exits(3).stdout)
	add("diff", u.uefs("diff", asJSON, keys, "Paks/pakchunk0-Windows.utoc", "Paks").exits(1).stdout)
	add("diff", u.uefs("diff", asJSON, "Paks/~mods", "Paks").exits(2).stdout)
	add("Items.json", u.uefs("cat", keys, "Paks", "Items.json").exits(0).stdout)
	add("Items.json fmodel", u.uefs("cat", keys, "--json-style=fmodel", "Paks", "Items.json").exits(0).stdout)
	add("Strings.json", u.uefs("cat", keys, "Paks", "Strings.json").exits(0).stdout)
	add("Game.json", u.uefs("cat", keys, "Paks", "Game.json").exits(0).stdout)
	add("Keeper.json", u.uefs("cat", keys, "--json-for=all", "Paks", "Keeper.json").exits(0).stdout)
	add("info", u.uefs("info", asJSON, keys, "--classes", "Paks").exits(0).stdout)
	add("refs", u.uefs("refs", asJSON, keys, "Paks", "/Game/UI/Icons").exits(0).stdout)
	add("deps", u.uefs("deps", asJSON, keys, "Paks", "/Game/Data/Items").exits(0).stdout)
	add("conflicts", u.uefs("conflicts", asJSON, keys, "--all", "Paks").exits(1).stdout)
	for _, name := range []string{"Icons.json", "SM_Lantern.json", "Voice/*.json"} {
		document := u.uefs("cat", keys, "--json-for=all", "Paks", "**/"+name).exits(0).stdout
		lines = append(lines, summaryShapes(t, document)...)
	}
	add("status.json", readFile(t, u.mount("Paks")+"/.uefs/status.json"))
	damage(t, u.path("Paks/~mods/GentleMoths_P.ucas"), 20, 4)
	add("verify", u.uefs("verify", asJSON, keys, "Paks").exits(1).stdout)
	add("diff", u.uefs("diff", asJSON, keys, "Paks/pakchunk0-Windows.utoc", "Paks").exits(2).stdout)
	return lines
}

// shapesOf gives the path and kind of each value in a document.
func shapesOf(t *testing.T, path string, value json.RawMessage) (lines []string) {
	kinds := map[byte]string{'{': "object", '[': "array", '"': "string", 't': "boolean", 'f': "boolean", 'n': "null"}
	kind, known := kinds[bytes.TrimSpace(value)[0]]
	switch {
	case !known:
		kind = "number"
	case kind == "object":
		for key, member := range parseJSON[map[string]json.RawMessage](t, string(value)) {
			lines = append(lines, shapesOf(t, path+"."+key, member)...)
		}
	case kind == "array":
		for _, element := range parseJSON[[]json.RawMessage](t, string(value)) {
			lines = append(lines, shapesOf(t, path+"[]", element)...)
		}
	}
	return append(lines, strings.TrimSpace(path)+": "+kind)
}

// summaryShapes gives the shapes of $texture, $sound and $mesh in the first of some documents.
func summaryShapes(t *testing.T, documents string) (lines []string) {
	var first struct {
		Exports map[string]map[string]json.RawMessage `json:"$exports"`
	}
	must(t, json.NewDecoder(strings.NewReader(documents)).Decode(&first))
	for _, export := range first.Exports {
		for _, key := range []string{"$texture", "$sound", "$mesh"} {
			if summary, found := export[key]; found {
				lines = append(lines, shapesOf(t, key+" ", summary)...)
			}
		}
	}
	return lines
}
