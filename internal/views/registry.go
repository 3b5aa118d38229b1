package views

func registryView() *View {
	return &View{Name: "registry", Flags: []Flag{JSONFor}, Suffixes: []string{JSONSuffix}, Enabled: func(o Options) bool { return o[JSONFor.Name] == JSONForAll }}
}
