package property

import "github.com/uefs/uefs/internal/asset/value"

// This file has the native structs of Niagara and of compute shaders.

func registerEffects() {
	name, typeDef := part{"Name", (*decoder).nameValue}, part{"TypeDef", listOf("NiagaraTypeDefinition")}
	register(plain(name, typeDef), "NiagaraVariableBase", "NiagaraDataChannelVariable")
	register(plain(name, typeDef, part{"VarData", u8.readArray}), "NiagaraVariable")
	register(plain(name, typeDef, part{"Offset", i32.read}), "NiagaraVariableWithOffset")

	variables := arrayOf(plain(name, part{"UnderlyingType", (*decoder).object}))
	function := growing(
		stage{0, []part{{"DefinitionName", (*decoder).nameValue}, {"InstanceName", (*decoder).stringValue},
			{"Specifiers", mapOf((*decoder).nameValue, (*decoder).nameValue)}}},
		stage{variadicFunctions, same(variables, "VariadicInputs", "VariadicOutputs")},
		stage{functionUsage, []part{{"MiscUsageBitMask", u16.read}}})
	register(growing(
		stage{0, same((*decoder).stringValue, "DataInterfaceHLSLSymbol", "DIClassName")},
		stage{generatedFunctions, []part{{"GeneratedFunctions", arrayOf(function)}}}), "NiagaraDataInterfaceGPUParamInfo")
	register((*decoder).shaderValueType, "ShaderValueTypeHandle")
}

var (
	shaderFundamental = byteEnum("Bool", "Int", "Uint", "Float", "Struct")
	shaderDimension   = byteEnum("Scalar", "Vector", "Matrix")
)

// shaderValueType reads the type of a shader's parameter.
func (d *decoder) shaderValueType() {
	at := d.open(value.Struct)
	d.field("Type", shaderFundamental)
	isStruct := d.tape[at+1].Text == "Struct"
	if d.has(shaderArrays) {
		d.field("bIsDynamicArray", (*decoder).bool32)
	}
	switch {
	case !d.descend():
	case isStruct:
		d.field("Name", (*decoder).nameValue)
		d.field("StructElements", arrayOf(plain(part{"Name", (*decoder).nameValue}, part{"Type", (*decoder).shaderValueType})))
	default:
		d.shaderDimensions()
	}
	d.depth--
	d.close(at)
}

func (d *decoder) shaderDimensions() {
	at := len(d.tape)
	d.field("DimensionType", shaderDimension)
	switch d.tape[at].Text {
	case "Vector":
		d.field("VectorElemCount", u8.read)
	case "Matrix":
		d.parts(same(u8.read, "MatrixRowCount", "MatrixColumnCount"))
	}
}
