; Keeps the command line's folder on the user's PATH while the app is installed.
; electron-builder inserts the last two macros into its Windows installer.
!include LogicLib.nsh
!include WinMessages.nsh
!include WordFunc.nsh

!define COMMAND_FOLDER "$INSTDIR\resources\bin"

; Takes the folder off the PATH, and then appends `ending`.
!macro editPath ending
  Push $0
  Push $1
  ClearErrors
  ReadRegStr $0 HKCU Environment Path
  StrLen $1 "$0;${COMMAND_FOLDER};;"
  ${If} ${Errors}
    ; A PATH that is too long for NSIS reads as one that is missing. Only the list of names tells.
    StrCpy $1 0
    ${Do}
      ClearErrors
      EnumRegValue $0 HKCU Environment $1
      IntOp $1 $1 + 1
      ${IfThen} $0 == Path ${|} StrCpy $1 ${NSIS_MAX_STRLEN} ${|}
    ${LoopUntil} $0 == ""
    StrCpy $0 ""
  ${EndIf}

  IntOp $1 $1 + 1
  ${If} $1 < ${NSIS_MAX_STRLEN}
    ${WordReplace} ";$0;" ";${COMMAND_FOLDER};" ";" "+" $0
    StrCpy $0 $0 -1
    ${IfThen} $0 == ";" ${|} StrCpy $0 "" ${|}
    StrCpy $0 "$0${ending}" "" 1
    WriteRegExpandStr HKCU Environment Path $0
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 STR:Environment /TIMEOUT=2000
  ${Else}
    MessageBox MB_OK "Your PATH is too long to be changed safely. The command line's folder is ${COMMAND_FOLDER}." /SD IDOK
  ${EndIf}
  ClearErrors
  Pop $1
  Pop $0
!macroend

!macro customInstall
  !insertmacro editPath ";${COMMAND_FOLDER}"
!macroend

!macro customUnInstall
  !insertmacro editPath ""
!macroend
