; A per-user installer, which needs no administrator. build.py gives VERSION, SOURCE, ICON and OUTPUT.
; /S installs or uninstalls silently, and /D=FOLDER, given last, chooses the folder.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
; In MB. The two programs hold the same 68 MB of modules, and a window that spans one stores them once.
SetCompressorDictSize 72
; Or else a silent install would pass over a file that it cannot write, and report success.
AllowSkipFiles off

!include MUI2.nsh
!include LogicLib.nsh
!include WinVer.nsh
!include x64.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\PaveDesk"
!define WINDOW "$INSTDIR\pavedesk-window.exe"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${WINDOW}"

Name "PaveDesk ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\PaveDesk"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" "InstallLocation"

!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Refuse REASON
  MessageBox MB_OK|MB_ICONEXCLAMATION "${REASON}" /SD IDOK
  SetErrorLevel 2
  Quit
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
  ${OrIfNot} ${RunningX64}
    !insertmacro Refuse "PaveDesk needs 64-bit Windows 10 or later."
  ${EndIf}
FunctionEnd

; Windows will not open a running program for writing. Stopping here leaves the installed version whole.
!macro RefuseIfRunning PROGRAM
  ${If} ${FileExists} "$INSTDIR\${PROGRAM}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${PROGRAM}" a
    ${If} ${Errors}
      !insertmacro Refuse "PaveDesk is running. Close it, and try again."
    ${EndIf}
    FileClose $0
  ${EndIf}
!macroend

; Only what an installer put there, so that a project that was saved in this folder stays.
!macro RemoveProgram
  !insertmacro RefuseIfRunning "pavedesk.exe"
  !insertmacro RefuseIfRunning "pavedesk-window.exe"
  ${If} ${FileExists} "$INSTDIR\pavedesk.exe"
    RMDir /r "$INSTDIR\_internal"
  ${EndIf}
  Delete "$INSTDIR\pavedesk.exe"
  Delete "$INSTDIR\pavedesk-window.exe"
  Delete "$INSTDIR\THIRD-PARTY-LICENCES.txt"
!macroend

!macro RefreshFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${SOURCE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\PaveDesk.lnk" "${WINDOW}"

  WriteRegStr HKCU "Software\Classes\.pavedesk" "" "PaveDesk.Project"
  WriteRegStr HKCU "Software\Classes\PaveDesk.Project" "" "PaveDesk project"
  WriteRegStr HKCU "Software\Classes\PaveDesk.Project\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "Software\Classes\PaveDesk.Project\shell\open\command" "" '"${WINDOW}" "%1"'
  !insertmacro RefreshFileTypes

  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayName" "PaveDesk"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayIcon" "${WINDOW}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" "QuietUninstallString" '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoModify" 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoRepair" 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\PaveDesk.lnk"
  DeleteRegKey HKCU "Software\Classes\.pavedesk"
  DeleteRegKey HKCU "Software\Classes\PaveDesk.Project"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  !insertmacro RefreshFileTypes
SectionEnd
