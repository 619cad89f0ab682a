// Usage: Follow ADDRESS FIRST_TICK
// runner/bindings.py says what it does.
using System;
using System.Diagnostics;
using Tickwire;

ulong firstTick = ulong.Parse(args[1]);
using var client = new Client(args[0]);
Column<Position> positions = client.OpenColumn<Position>();
TimeSpan start = Process.GetCurrentProcess().TotalProcessorTime;
int copies = 0;
while (client.Wait(TimeSpan.FromSeconds(10)))
{
    _ = positions.Rows;
    if (client.Tick >= firstTick && copies++ == 0) start = Process.GetCurrentProcess().TotalProcessorTime;
}
double seconds = (Process.GetCurrentProcess().TotalProcessorTime - start).TotalSeconds;
double sum = 0;
foreach (Position position in positions.Rows) sum += position.X;
Console.WriteLine(FormattableString.Invariant($"{{\"seconds\": {seconds}, \"copies\": {copies}, \"sum\": {sum}}}"));

internal struct Position : IComponent, IFlat
{
    public float X, Y;

    public string ComponentName => "Position";

    public void Read(Value value) => (X, Y) = (value["x"].AsSingle(), value["y"].AsSingle());
    public void Write(ValueWriter writer) => throw new NotSupportedException("a component is only read");

    public void Describe(Layout layout)
    {
        layout.Add("x", ref X);
        layout.Add("y", ref Y);
    }
}
