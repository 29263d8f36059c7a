@echo off
rem Installs praat-capt with a Python of its own, and adds its menus to Praat.
rem Name any further extras: install.bat train transcribe
setlocal
pushd "%~dp0"

set "PATH=%PATH%;%USERPROFILE%\.local\bin"
uv --version >nul 2>&1
if errorlevel 1 powershell -NoProfile -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/install.ps1 | iex"

set extras=studies
:extra
if "%~1"=="" goto install
set "extras=%extras%,%~1"
shift
goto extra

:install
rem Some libraries are built for x64 alone, which Windows on ARM runs too.
uv tool install --force --reinstall-package praat-capt --python cpython-3.13-windows-x86_64-none ".[%extras%]"
if errorlevel 1 goto end
for /f "delims=" %%d in ('uv tool dir --bin') do set "tools=%%d"
"%tools%\praat-capt.exe" plugin install
if not errorlevel 1 "%tools%\praat-capt.exe" plugin check

:end
pause
