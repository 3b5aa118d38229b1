package assets

// A MaterialInstance sets the parameters of its parent.
type MaterialInstance struct {
	// Name is that of its package.
	Name   string
	Parent ObjectOf
	// Textures have an ObjectOf each, and Colors a LinearColor.
	Textures, Colors Fields
	// Overrides are the fields of BasePropertyOverrides.
	Overrides Fields
}

// Package returns the instance.
func (m MaterialInstance) Package() Package {
	properties := Fields{{Name: "Parent", Value: m.Parent}}
	for _, list := range []struct {
		kind       string
		parameters Fields
	}{{"Texture", m.Textures}, {"Vector", m.Colors}} {
		if len(list.parameters) > 0 {
			properties = append(properties, Field{Name: list.kind + "ParameterValues", Value: parameterValues(list.kind, list.parameters)})
		}
	}
	if len(m.Overrides) > 0 {
		overrides := Struct{Type: "/Script/Engine.MaterialInstanceBasePropertyOverrides", Fields: m.Overrides}
		properties = append(properties, Field{Name: "BasePropertyOverrides", Value: overrides})
	}
	return Asset(m.Name, "/Script/Engine.MaterialInstanceConstant", properties, nil)
}

func parameterValues(kind string, parameters Fields) Array {
	var values []Struct
	for _, parameter := range parameters {
		info := Struct{Type: "/Script/Engine.MaterialParameterInfo", Fields: Fields{
			{Name: "Name", Value: Name(parameter.Name)},
			{Name: "Association", Value: ByteEnum{Type: "/Script/Engine.EMaterialParameterAssociation", Member: "GlobalParameter", Number: 2}},
			{Name: "Index", Value: Int(-1)},
		}}
		values = append(values, Struct{Type: "/Script/Engine." + kind + "ParameterValue", Fields: Fields{
			{Name: "ParameterInfo", Value: info},
			{Name: "ParameterValue", Value: parameter.Value},
			{Name: "ExpressionGUID", Value: GUID{0x9E3779B9, 0x7F4A7C15, 0xF39CC060, 0x5CEDC834}},
		}})
	}
	return ArrayOf(values...)
}

// A LinearColor is red, green, blue and alpha.
type LinearColor [4]float32

func (LinearColor) typ() propertyType { return core("LinearColor") }
func (v LinearColor) write(w *writer) { w.floats(v[:]...) }
