package blueprint

import (
	"strings"
	"sync"

	"github.com/uefs/uefs/internal/asset"
)

// The strengths with which expressions hold together, the weakest first.
const (
	bindsAnyhow = iota
	bindsLogic
	bindsComparison
	bindsSum
	bindsProduct
	bindsPrefix
	bindsTightly
)

// An operator is how a function of the engine's libraries is printed.
type operator struct {
	symbol   string
	binds    int
	operands int
	// opposite is the operator that gives the other truth value, always. The
	// orderings have none, because of NaN.
	opposite string
}

const (
	equalIgnoringCase   = "EqualEqual_StriStri"
	unequalIgnoringCase = "NotEqual_StriStri"
)

// operators are mostly keyed by a function's name up to its first underscore.
// The rest of the name gives the types.
var operators = map[string]*operator{
	"Add":               {"+", bindsSum, 2, ""},
	"Subtract":          {"-", bindsSum, 2, ""},
	"Multiply":          {"*", bindsProduct, 2, ""},
	"Divide":            {"/", bindsProduct, 2, ""},
	"Percent":           {"%", bindsProduct, 2, ""},
	"Less":              {"<", bindsComparison, 2, ""},
	"LessEqual":         {"<=", bindsComparison, 2, ""},
	"Greater":           {">", bindsComparison, 2, ""},
	"GreaterEqual":      {">=", bindsComparison, 2, ""},
	"EqualEqual":        {"==", bindsComparison, 2, "!="},
	"NotEqual":          {"!=", bindsComparison, 2, "=="},
	equalIgnoringCase:   {"~==", bindsComparison, 2, "~!="},
	unequalIgnoringCase: {"~!=", bindsComparison, 2, "~=="},
	"BooleanAND":        {"&&", bindsLogic, 2, ""},
	"BooleanOR":         {"||", bindsLogic, 2, ""},
	"Not":               {"!", bindsPrefix, 1, ""},
}

const (
	engineModule  = "/Script/Engine"
	mathLibrary   = "KismetMathLibrary"
	stringLibrary = "KismetStringLibrary"
)

// operatorOf returns the operator that a function is, or nil.
func operatorOf(function asset.Object) *operator {
	if function.Package() != engineModule {
		return nil
	}
	prefix, types, _ := strings.Cut(function.Name, "_")
	switch {
	case function.Outer.Name == stringLibrary && function.Name == "Concat_StrStr":
		return operators["Add"]
	case function.Outer.Name == stringLibrary && types == "StrStr":
		return operators[prefix]
	case function.Outer.Name == stringLibrary && types == "StriStri":
		return operators[function.Name]
	case function.Outer.Name != mathLibrary, prefix == "Not" && types != "PreBool": // Not_Int is bitwise
		return nil
	}
	return operators[prefix]
}

// commonFunction names an operator or another of the commonest functions by its
// hash, so that a mod is readable without its game. Any other is returned as it is.
func commonFunction(unresolved asset.Object) asset.Object {
	if known, found := commonFunctions()[asset.ObjectID(unresolved.Hash)]; found {
		return known
	}
	return unresolved
}

var commonFunctions = sync.OnceValue(func() map[asset.ObjectID]asset.Object {
	known := map[asset.ObjectID]asset.Object{}
	add := func(module, class, name string) {
		outer := &asset.Object{Name: class, Outer: &asset.Object{Name: module}}
		known[asset.ScriptID(module, "Default__"+class)] = asset.Object{Name: "Default__" + class, Outer: outer.Outer}
		known[asset.ScriptID(module, class, name)] = asset.Object{Name: name, Outer: outer}
	}
	for prefix := range operators {
		for types := range strings.FieldsSeq(operandTypes) {
			add(engineModule, mathLibrary, prefix+"_"+types)
		}
	}
	for class, names := range engineFunctions {
		for name := range strings.FieldsSeq(names) {
			add(engineModule, class, name)
		}
	}
	for class, names := range widgetFunctions {
		for name := range strings.FieldsSeq(names) {
			add("/Script/UMG", class, name)
		}
	}
	return known
})

const operandTypes = `PreBool BoolBool ByteByte IntInt Int64Int64 FloatFloat DoubleDouble IntFloat NameName ObjectObject
	ClassClass VectorVector VectorFloat VectorInt Vector2DVector2D Vector2DFloat RotatorRotator`

var engineFunctions = map[string]string{
	mathLibrary: `BooleanAND BooleanOR Abs Clamp FClamp FMax FMin Max Min Lerp Round FTrunc MakeVector BreakVector
		MakeRotator BreakRotator MakeTransform BreakTransform MakeVector2D BreakVector2D SelectFloat SelectInt SelectString
		Conv_IntToDouble Conv_IntToFloat Conv_ByteToInt Conv_IntToByte RandomIntegerInRange RandomFloatInRange`,
	stringLibrary: `Concat_StrStr EqualEqual_StrStr NotEqual_StrStr EqualEqual_StriStri NotEqual_StriStri Contains Len Replace
		Conv_BoolToString Conv_DoubleToString Conv_IntToString Conv_NameToString Conv_ObjectToString Conv_StringToName
		Conv_StringToInt Conv_StringToDouble`,
	"KismetTextLibrary": `Conv_StringToText Conv_TextToString Conv_NameToText Conv_IntToText Conv_DoubleToText Format`,
	"KismetArrayLibrary": `Array_Add Array_AddUnique Array_Append Array_Clear Array_Contains Array_Find Array_Get
		Array_Insert Array_IsValidIndex Array_LastIndex Array_Length Array_Remove Array_RemoveItem Array_Set`,
	"BlueprintMapLibrary": `Map_Add Map_Clear Map_Contains Map_Find Map_Keys Map_Length Map_Remove Map_Values`,
	"KismetSystemLibrary": `Delay RetriggerableDelay IsValid IsValidClass PrintString PrintText GetDisplayName GetObjectName
		ExecuteConsoleCommand K2_SetTimer K2_SetTimerDelegate K2_ClearTimer`,
	"GameplayStatics": `ApplyDamage BeginDeferredActorSpawnFromClass FinishSpawningActor GetActorOfClass GetAllActorsOfClass
		GetGameInstance GetGameMode GetGameState GetObjectClass GetPlayerCharacter GetPlayerController GetPlayerPawn
		PlaySound2D CreateSaveGameObject DoesSaveGameExist LoadGameFromSlot SaveGameToSlot`,
	"Actor": `K2_DestroyActor K2_GetActorLocation K2_GetActorRotation K2_SetActorLocation GetComponentByClass GetTransform`,
}

var widgetFunctions = map[string]string{
	"WidgetBlueprintLibrary": `Create GetAllWidgetsOfClass SetInputMode_GameOnly SetInputMode_UIOnlyEx SetInputMode_GameAndUIEx`,
	"UserWidget":             `AddToViewport PlayAnimation`,
	"PanelWidget":            `AddChild`,
}
