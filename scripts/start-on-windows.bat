@echo off
rem Double-click this file to open Intergroup on Windows.
setlocal

rem "python" may be only the Microsoft Store's stand-in, so each is tried first.
set PYTHON=py -3
%PYTHON% -c "import tomllib" >nul 2>nul
if %errorlevel% equ 0 goto found
set PYTHON=python
%PYTHON% -c "import tomllib" >nul 2>nul
if %errorlevel% equ 0 goto found
echo Intergroup needs Python 3.11 or later. Get it from https://www.python.org/downloads/ and open this file again.
goto wait

:found
%PYTHON% "%~dp0start.py" %*
if %errorlevel% equ 0 exit /b 0

:wait
pause
exit /b 1
