package blueprint

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/blueprint/bytecode"
	"github.com/uefs/uefs/internal/blueprint/class"
)

func readClasses(t testing.TB, job *asset.Job, pkg *asset.Package) []*class.Class {
	t.Helper()
	classes, err := class.Read(job, pkg)
	if err != nil {
		t.Fatalf("%s: %v", pkg.Name, err)
	}
	return classes
}

func TestEveryFixtureDecodes(t *testing.T) {
	for _, f := range folders {
		t.Run(f.name, func(t *testing.T) {
			classes, functions := 0, 0
			f.each(t, func(job *asset.Job, pkg *asset.Package) {
				for _, c := range readClasses(t, job, pkg) {
					classes++
					functions += len(c.Functions)
				}
				document := write(t, job, pkg)
				if document.Problem != nil {
					t.Errorf("%s: %v", pkg.Name, document.Problem)
				}
				for _, unwanted := range []string{"as stored", eventGraphPrefix, " = ?"} {
					if bytes.Contains(document.Text, []byte(unwanted)) {
						t.Errorf("%s has %q", pkg.Name, unwanted)
					}
				}
			})
			if classes != f.classes || functions != f.functions {
				t.Errorf("%d classes and %d functions, want %d and %d", classes, functions, f.classes, f.functions)
			}
		})
	}
}

// find opens the package of a folder whose name ends as given.
func find(t testing.TB, folderName, ending string) (job *asset.Job, pkg *asset.Package) {
	t.Helper()
	folders[slices.IndexFunc(folders, func(f folder) bool { return f.name == folderName })].each(t, func(j *asset.Job, p *asset.Package) {
		if strings.HasSuffix(p.Name, "/"+ending) {
			job = j
			pkg = p
		}
	})
	if pkg == nil {
		t.Fatalf("no %s in %s", ending, folderName)
	}
	return job, pkg
}

// The figures are those of an independent decoder.
func TestKnownFacts(t *testing.T) {
	type function struct {
		name         string
		memory, disk int
		// numbers are integers and offsets that its script must hold.
		numbers []uint64
	}
	for _, c := range []struct {
		folder, pkg string
		count       int
		functions   []function
		// text must appear in this order.
		text []string
	}{
		{"4.27 pak", "SpaceRigPage", 21, []function{{"GetSessionSetting", 209, 313, nil}}, []string{
			"extends '/Script/UMG.UserWidget'", "implements '/Game/", "IHubPageWidget_C'",
			"pure function GetSessionSetting(out Session: string) {", "GetFSDGameInstance(", `"Solo"`, "GetFSDGameInstance(", `"Friends only"`, `"Public"`,
		}},
		{"4.27 pak", "SandboxUtilities", 55, []function{{"ObjectArrayToString", 632, 964, []uint64{629, 555}}}, []string{
			"extends '/Script/Engine.Actor'", "IHubMod_C'", "function ObjectArrayToString(",
			"while ($int_Loop_Counter < KismetArrayLibrary.Array_Length(Objects)) {", "GetDisplayName(", `JoinStringArray(Builder, "\n")`,
		}},
		{"ue5 pak", "ModActor", 2, []function{{"ExecuteUbergraph_ModActor", 203, 227, []uint64{10}}, {"PreBeginPlay", 18, 14, []uint64{195}}}, []string{
			`var ModAuthor: string = "Mass Clown"`, "event PreBeginPlay() {",
			"Create(self, ", "HSTM_UI_HUD_Widget_C'", "AddToViewport(99)", "Create(self, ", "HSTM_UI_Spawn_Widget_C'", "AddToViewport(100)",
		}},
		{"toc5 mod", "ModActor", 2, nil, []string{"WidgetBlueprintLibrary.Create(self, ", ".AddToViewport(99)"}},
		{"5.1 patch", "BP_GameMode", 3, []function{
			{"ExecuteUbergraph_BP_GameMode", 2405, 3249, []uint64{110}}, {"ReceiveBeginPlay", 18, 14, []uint64{386}},
		}, []string{
			"extends '/Script/Engine.GameMode'", "var `Is Patching in Progress`: bool", "event ReceiveBeginPlay() {",
			"L1:", "Delay(self, 0.2, resume L1)", `PrintString(self, "Cast Fail"`, "event ReceiveTick(DeltaSeconds: float) {",
		}},
		{"4.27 tables", "MultipleWeapons/ModActor", 18, []function{{"PostBeginPlay", 18, 14, []uint64{1056}}}, []string{
			"event PostBeginPlay() {", "Delay(self, 5.0, resume ",
		}},
		{"zen-pairs UE5.6", "BP_ThirdPersonCharacter", 12, []function{{"Move", 447, 671, nil}}, []string{
			"extends '/Script/Engine.Character'", "BPI_TouchInterface_C'",
			"function Move(`X Axis`: double, `Y Axis`: double) {", "AddMovementInput(", "AddMovementInput(",
		}},
		{"5.8 unversioned", "BP_Components", 0, nil, []string{
			"extends '/Script/Engine.Actor'", "var FixtureMesh: StaticMeshComponent", "var FixtureRoot: SceneComponent",
		}},
		{"5.8 tagged", "BP_ComponentsChild", 0, nil, []string{"class BP_ComponentsChild_C extends '", "BP_Components.BP_Components_C'"}},
		{"ue4.15", "MurmelPlayer_BP", 7, nil, []string{
			"var Camera: CameraComponent", "var force_v: float = 100000.0", "event InpAxisEvt_left_right_K2Node_InputAxisEvent_0(AxisValue: float) {",
		}},
	} {
		t.Run(c.folder+" "+c.pkg, func(t *testing.T) {
			job, pkg := find(t, c.folder, c.pkg)
			functions := readClasses(t, job, pkg)[0].Functions
			if len(functions) != c.count {
				t.Errorf("%d functions, want %d", len(functions), c.count)
			}
			for _, want := range c.functions {
				f := functions[slices.IndexFunc(functions, func(f *class.Function) bool { return f.Name == want.name })]
				if f.MemorySize != want.memory || f.DiskSize != want.disk {
					t.Errorf("%s has the sizes %d and %d", f.Name, f.MemorySize, f.DiskSize)
				}
				for _, number := range want.numbers {
					if !holds(f.Script, number) {
						t.Errorf("%s does not hold %d", f.Name, number)
					}
				}
			}
			rest := string(write(t, job, pkg).Text)
			for _, want := range c.text {
				_, after, found := strings.Cut(rest, want)
				if !found {
					t.Fatalf("no %q in:\n%s", want, rest)
				}
				rest = after
			}
		})
	}
}

func holds(script []bytecode.Statement, number uint64) bool {
	for _, s := range script {
		for e := range s.All() {
			if e.Bits == number {
				return true
			}
		}
	}
	return false
}

func TestAWholeFunction(t *testing.T) {
	job, pkg := find(t, "4.27 pak", "SearchResult")
	got := bodyOf(t, write(t, job, pkg).Text, "public pure function GetHighlighted(String: string, Substring: string, out Highlighted: string)")
	want := `if (Substring == "") {
  Highlighted = String
} else {
  self.Index = KismetStringLibrary.FindSubstring(String, Substring, false, false, -1)
  if (self.Index >= 0) {
    Highlighted = KismetStringLibrary.Replace(String, Substring, "<Highlight>" + KismetStringLibrary.GetSubstring(String, self.Index, KismetStringLibrary.Len(Substring)) + "</>", 1)
  }
}`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAMapAndAnAnimationBlueprint(t *testing.T) {
	for folder, wanted := range map[string][]string{
		"weak-as-soft":  {"class MainScene_C extends '/Script/Engine.LevelScriptActor'", "var `Level to Stream`: name = \"WastelandScene\""},
		"nested-struct": {"var LadderZVelocity: double = ?", "self.GroundSpeed = KismetMathLibrary.VSizeXY(self.Velocity)"},
	} {
		game := assettest.Folder(t, "field/"+folder)
		job, pkg := open(t, game, game.Packages[0])
		document := write(t, job, pkg)
		for _, want := range wanted {
			if !bytes.Contains(document.Text, []byte(want)) || document.Problem != nil {
				t.Errorf("%s lacks %q, or has the problem %v", folder, want, document.Problem)
			}
		}
	}
}

func TestZenAndLegacyReadAlike(t *testing.T) {
	for _, stem := range []string{"UE4.27/TestModUI", "UE5.4/BP_Table_Lamp", "UE5.6/BP_ThirdPersonCharacter"} {
		t.Run(stem, func(t *testing.T) {
			version, name, _ := strings.Cut(stem, "/")
			job, pkg := find(t, "zen-pairs "+version, name)
			zen := write(t, job, pkg)
			twin := assettest.Twin(t, stem)
			twin.Path = "Project/Content/" + strings.TrimPrefix(pkg.Name, "/Game/") + ".uasset"
			job, pkg = open(t, assettest.New(), twin)
			if diff := cmp.Diff(string(write(t, job, pkg).Text), string(zen.Text)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestOneConstantChangesOneLine(t *testing.T) {
	job, pkg := find(t, "4.27 pak", "SpaceRigPage")
	before := strings.Split(string(write(t, job, pkg).Text), "\n")
	exports := assettest.Bytes(t, pkg.File.Exports)
	edited := pkg.File
	export := pkg.Exports[slices.IndexFunc(pkg.Exports, func(e asset.Export) bool { return e.Name == "GetSessionSetting" })]
	function := exports[export.Offset-pkg.File.Main.Size():]
	copy(function[bytes.Index(function, []byte("Public")):], "Secret")
	edited.Exports = assettest.Section(exports)
	job, pkg = open(t, assettest.New(), edited)
	after := strings.Split(string(write(t, job, pkg).Text), "\n")
	before[slices.Index(before, `    Session = "Public"`)] = `    Session = "Secret"`
	if diff := cmp.Diff(before, after); diff != "" {
		t.Error(diff)
	}
}

func TestHeading(t *testing.T) {
	for line, want := range map[string]string{
		"abstract class A_C extends '/Script/Engine.Actor'": "A_C",
		"public pure function `a (b) \\`c`(x: int) {":       "`a (b) \\`c`",
		"event function() {":                                "function",
		"shared OnHit#1 {":                                  "OnHit#1",
		"  var event: int":                                  "",
		"}":                                                 "",
	} {
		if got := Heading(line); got != want {
			t.Errorf("%s: got %q", line, got)
		}
	}
}

func BenchmarkRealPackages(b *testing.B) {
	var packages []*asset.Package
	folders[0].each(b, func(_ *asset.Job, pkg *asset.Package) { packages = append(packages, pkg) })
	library := asset.NewLibrary(assettest.New(), asset.Options{})
	for b.Loop() {
		for _, pkg := range packages {
			write(b, library.NewJob(), pkg)
		}
	}
}
