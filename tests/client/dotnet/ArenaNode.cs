#nullable disable
using Arena;
using Godot;
using Tickwire;

public partial class ArenaNode : Node2D
{
    public string Address = "127.0.0.1:7777";

    Client client;
    Column<Body> bodies;

    public override void _Ready()
    {
        client = new Client(Address, new ClientOptions { Name = "ann" });
        bodies = client.OpenColumn<Body>(smooth: true);
    }

    public override void _Process(double delta)
    {
        client.Poll();
        Vector2 stick = Input.GetVector("ui_left", "ui_right", "ui_up", "ui_down");
        client.Send(new Move { X = stick.X, Y = stick.Y });
        QueueRedraw();
    }

    public override void _Draw()
    {
        foreach (Body body in bodies.Rows)
            DrawCircle(new Vector2((float)body.X, (float)body.Y) * 24, 10, Colors.White);
    }

    public override void _ExitTree() => client?.Dispose();
}
