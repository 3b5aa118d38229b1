package views

var (
	audioFlag     = Flag{Name: "audio", Usage: "give each sound a .wav, .ogg or .opus sibling"}
	codebooksFlag = Flag{Name: "wwise-codebooks", Usage: "`FILE` of the codebooks that Wwise Vorbis refers to", Argument: Path}
)

func audioView() *View {
	return &View{Name: "audio", Flags: []Flag{audioFlag, codebooksFlag}, Suffixes: []string{".wav", ".ogg", ".opus", ".rada"}}
}

func audioFolderView() *View {
	return &View{Name: "audio-folder", Flags: []Flag{audioFlag, codebooksFlag}, Suffixes: []string{".media"}}
}
